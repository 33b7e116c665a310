import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { PLAYWRIGHT, playwrightProject } from "../support/playwright-project.ts";
import { usesOldest } from "../support/project.ts";
import { startScriptJudge } from "../support/script-judge.ts";
import { endLines, jsonFiles, marked, placesIn } from "./support.ts";

const judge = await startScriptJudge();
afterAll(judge.close);

describe(`green means checked in ${PLAYWRIGHT}`, () => {
  let project;
  beforeAll(async () => {
    project = await playwrightProject();
    project.copy("tests/truth/fixtures/playwright");
  });
  const playwright = (args, env = {}) =>
    project.exec("playwright", ["test", ...args], { ...judge.env, ...env });

  test.each([
    ["adjudge's", "", []],
    ["Playwright's", "1", ["afterEach"]],
  ])("a failure that no test waited for fails the run, with %s test", async (_, PLAIN, more) => {
    const { code, output } = await playwright(["lost"], { PLAIN });
    const places = ["afterAll", "describe", "forEach", "soft", "worker fixture", ...more];
    expect([code, placesIn(output)]).toEqual([1, places.sort()]);
  });

  test.each([
    ["a retry", "", []],
    ["test.fail", "1", ["soft"]],
  ])("%s of the next test does not excuse a late failure", async (_, FAIL, more) => {
    const run = await playwright(["late.spec", "--retries=1", "--reporter=json"], { FAIL });
    const { errors, stats } = JSON.parse(run.stdout);
    const text = errors.map(({ message }) => message).join();
    expect([run.code, stats.expected, stats.flaky]).toEqual([1, 2, 0]);
    expect(placesIn(text)).toEqual(["afterEach", "awaited", "forgotten", ...more]);
    expect(text).toContain("<sync>");
  });

  /** The project names one judge, and the environment another that must hear nothing. */
  async function withOwnJudge(args) {
    const other = await startScriptJudge();
    const env = { ...other.env, OWN_JUDGE: judge.env.OPENAI_BASE_URL };
    const run = await playwright([...args, "--config=own-judge.config.ts"], env);
    await other.close();
    expect(other.requests).toEqual([]);
    return run;
  }

  test("an assertion outside tests follows the project's use", async () => {
    const { code, output } = await withOwnJudge(["lost", "slow-app"]);
    const places = ["afterAll", "describe", "forEach", "slow app", "soft", "worker fixture"];
    expect([code, placesIn(output)]).toEqual([1, places]);
  });

  test("and is an error where there is no project", async () => {
    const { code, output } = await withOwnJudge(["top-level"]);
    expect([code, output]).toEqual([1, expect.stringContaining("Playwright has no project")]);
  });

  test.each([
    ["json", "slow-app"],
    ["json,adjudge/playwright/reporter", "no-such-file"],
  ])("the judge's key and headers are not in the report of %s", async (reporters, file) => {
    const { stdout } = await withOwnJudge([file, "--list", `--reporter=${reporters}`]);
    const { config } = JSON.parse(stdout);
    expect(stdout).not.toMatch(/key-4410|header-7731/);
    expect(config.filteredProjects?.[0].use.judgeConfig.headers).toEqual(
      usesOldest ? undefined : { "x-team": "[API_KEY]" },
    );
  });

  test("an assertion in a dropped promise is waited for, though not yet made", async () => {
    const { code, output } = await playwright(["slow-app", "slow-assigned"]);
    expect([code, placesIn(output)]).toEqual([1, ["assigned", "slow app"]]);
    expect(output).not.toContain("still running");
  });

  test("in a test's hooks, under test.fail, in toPass and on a retry", async () => {
    const { stdout } = await playwright(["tests.spec", "--reporter=json"]);
    const [{ specs, suites }] = JSON.parse(stdout).suites;
    const all = [...specs, ...suites.flatMap((suite) => suite.specs)];
    const tests = Object.fromEntries(all.map(({ title, tests: [first] }) => [title, first]));
    expect(all.map(({ title }) => `${title}: ${tests[title].status}`)).toEqual([
      "forEach: unexpected",
      "a failing verdict is expected: expected",
      "a bad key is not: unexpected",
      "nor is a misspelt option: unexpected",
      "toPass goes on through an outage: expected",
      "forgotten: unexpected",
      "outage: unexpected",
      "fine: flaky",
    ]);
    const errors = (title) => tests[title].results.at(-1).errors.map(({ message }) => message);
    expect(placesIn(errors("forgotten").join())).toEqual(["afterEach", "beforeAll"]);
    expect(placesIn(errors("forEach").join())).toEqual(["forEach"]);
    expect(errors("outage").join()).toMatch(/does not erase[^]*Score +0.10/);
  });

  const IN_RUN = "1 of 4 judged checks in this run was inconclusive.";

  test.each([
    ["0.25", 0, "Nothing was checked there."],
    ["0.2", 1, "That is more than `maxInconclusive` (0.2) allows."],
  ])(
    "inconclusives are in JUnit, and count over all workers against %s",
    async (LIMIT, code, words) => {
      const env = { LIMIT, PLAYWRIGHT_JUNIT_OUTPUT_NAME: "junit.xml" };
      const run = await playwright(["share", "--workers=2", "--reporter=junit"], env);
      expect([run.code, endLines(run)]).toEqual([code, [`${IN_RUN} ${words}`]]);
      expect(marked(project.read("junit.xml"))).toEqual(["outage"]);
    },
  );

  test("our reporter tells them once, and records the failure", async () => {
    const run = await playwright(["share", "--reporter=adjudge/playwright/reporter"], {
      LIMIT: "0",
    });
    expect([run.code, endLines(run)]).toEqual([1, [expect.stringContaining(IN_RUN)]]);
    const { errors } = JSON.parse(jsonFiles(project, ".adjudge/runs")[0]);
    expect(errors).toEqual([{ message: expect.stringContaining(IN_RUN) }]);
  });
});
