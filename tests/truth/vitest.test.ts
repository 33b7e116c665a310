import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { startScriptJudge } from "../support/script-judge.ts";
import { runVitest, surprises, VITEST, vitestProject } from "../support/vitest-project.ts";
import { endLines, jsonFiles, marked, placesIn } from "./support.ts";

const judge = await startScriptJudge();
afterAll(judge.close);

describe(`green means checked in ${VITEST}`, () => {
  let project;
  beforeAll(async () => {
    project = await vitestProject();
    project.copy("tests/truth/fixtures/vitest");
    project.write(
      "plugin.config.js",
      'import adjudge from "adjudge/vitest/plugin"; export default { plugins: [adjudge()] };',
    );
  });
  const JUNIT = ["--reporter=junit", "--outputFile.junit=junit.xml"];
  const vitest = (args, env = {}) => runVitest(project, args, { ...judge.env, ...env });

  test("on a retry, under test.fails, with an evaluator's undefined, and no further", async () => {
    const run = await vitest(["retries", "fails", "undefined", "kept"]);
    expect(surprises(run)).toEqual([]);
    expect(run.output).toMatch(/erase its earlier failure:\n\nexpect[^]*Score +0.10/);
  });

  describe("a failing assertion that nobody awaited", () => {
    const IN_TESTS = ["afterEach", "beforeEach", "onTestFinished"];
    const ELSEWHERE =
      "afterAll aroundAll beforeAll cleanup describe first forEach late onTestFailed skipped";
    const EVERYWHERE = [...IN_TESTS, ...ELSEWHERE.split(" ")];
    const own = ({ tests }) =>
      placesIn(tests[tests.findIndex(({ title }) => title === "own")].failureMessages.join());

    test.each(["forks", "vmThreads"])("fails its test, or else the run, in %s", async (pool) => {
      const run = await vitest(["lost.test", "unrun", `--pool=${pool}`]);
      expect(placesIn(run.output)).toEqual(
        [...EVERYWHERE, "evaluatedBy", "late soft", "no test runs"].sort(),
      );
      expect(own(run)).toEqual(IN_TESTS);
    });

    test("does so with plain adjudge", async () => {
      expect(placesIn((await vitest(["lost-plain"])).output)).toEqual(EVERYWHERE.toSorted());
    });

    test.each(["forks", "threads"])("is waited for, though not yet made, in %s", async (pool) => {
      const run = await vitest(["slow-", "timer", `--pool=${pool}`, "--maxWorkers=6"]);
      const places =
        "assigned, child, crypto, fetch, http, slow app, slow map, socket, socket then, stream, " +
        "subtle, timer, zlib";
      expect([run.code, placesIn(run.output).join(", ")]).toEqual([1, places]);
      expect(run.output).not.toContain("still running");
    });

    test.each([
      ["--pool=forks", ""],
      ["--pool=threads", "awaited"],
      ["--pool=vmThreads", ""],
      ["--no-isolate --config=plugin.config.js", ""],
      ["--no-isolate --config=plugin.config.js", "awaited"],
    ])("fails it from the teardown of a worker's fixture, with %s %s", async (flags, AWAITED) => {
      const run = await vitest(["worker-fixture", ...flags.split(" ")], { AWAITED });
      expect([run.code, placesIn(run.output)], run.output).toEqual([1, ["teardown"]]);
    });

    test("is given up, with its line, if what it waits for never ends", async () => {
      const { code, output } = await vitest(["endless"]);
      expect(code).toBe(0);
      expect(output).toMatch(/a timer, started at .*endless.test.ts:4:\d+, was still running/);
      expect(output).toMatch(/Waiting up to 20 s, since the assertion at .*endless.test.ts:8,/);
    });

    test("is not waited for where every assertion is awaited", async () => {
      const { code, output } = await vitest(["busy"]);
      expect(code, output).toBe(0);
      expect(output).not.toMatch(/Waiting up to|still running/);
    });

    test("is enough to fail the run", async () => {
      expect((await vitest(["unrun"])).code).toBe(1);
    });

    test("fails the run under a custom runner that passes over our hook", async () => {
      const runner = `import { TestRunner } from "vitest";
        export default class extends TestRunner { onAfterRunSuite() {} }`;
      project.write("custom.js", runner);
      project.write("custom.config.js", 'export default { test: { runner: "custom.js" } };');
      const run = await vitest(["lost.test", "--config=custom.config.js"]);
      expect(placesIn(run.output)).toEqual(expect.arrayContaining(["afterAll", "forEach", "late"]));
    });
  });

  test("a gate that is mostly unchecked is inconclusive", async () => {
    const run = await vitest(["gates", ...JUNIT]);
    const failed = run.tests.filter(({ status }) => status === "failed");
    expect(failed.map(({ title }) => title)).toEqual(["a strict evaluator"]);
    expect(run.output).toContain("Failed Suites 1");
    expect(run.output).toMatch(/> hopeless\n.*is 0.10 \(n = 2.*3 inconclusive/);
    expect(project.read("junit.xml").match(/(?<=name="inconclusive" value=")min[^"]*/g)).toEqual([
      "minScores: `toMatchTone` is inconclusive, since 19 of its 20 checks had no verdict.",
      "minScores: `toMatchTone` is inconclusive, since 2 of its 2 checks had no verdict.",
      "minPassRate is inconclusive, since 9 of 10 samples had no verdict. Of the other 1, 1 passed.",
    ]);
    expect(endLines(run)).toEqual([expect.stringContaining("and so were 3 gates")]);
  });

  test("an output with no claims passes, and raises no mean", async () => {
    const run = await runVitest(project, ["small-talk", "--reporter=adjudge/vitest/reporter"]);
    expect(run.tests.map(({ status }) => status)).toEqual(Array(4).fill("passed"));
    expect(run.output).toMatch(/the mean of `toBeGroundedIn` is 0.\d+ \(n = 1\), below 0.7/);
    expect(run.output).toMatch(/toBeGroundedIn +0.\d+ +1\b/);
  });

  describe("inconclusive checks", () => {
    const IN_RUN = "2 of 8 judged checks in this run were inconclusive.";
    const PLUGIN = "--config=plugin.config.js";

    test("are in JUnit, and end their file with one line, with no set-up", async () => {
      const run = await vitest(["share", ...JUNIT], { LIMIT: "1" });
      expect(run.code).toBe(0);
      expect(marked(project.read("junit.xml"))).toEqual(
        expect.arrayContaining(["in its body", "a suite &gt; in a hook"]),
      );
      expect(marked(project.read("junit.xml")).join()).not.toContain("has a verdict");
      expect(endLines(run)).toEqual([
        "2 of 2 judged checks in share-a.test.ts were inconclusive. Nothing was checked there.",
      ]);
    });

    test("fail their file past maxInconclusive, with no set-up", async () => {
      const run = await vitest(["share"], { LIMIT: "0.5" });
      expect(run.code).toBe(1);
      expect(run.output).toMatch(/FAIL +share-a.*\n.*`maxInconclusive` \(0.5\).*plugin/);
    });

    test.each([
      ["0.25", 0, "Nothing was checked there."],
      ["0.2", 1, "That is more than `maxInconclusive` (0.2) allows."],
    ])("count over the run with the plugin, against %s", async (LIMIT, code, words) => {
      const run = await vitest(["share", PLUGIN], { LIMIT });
      expect([run.code, endLines(run)]).toEqual([code, [`${IN_RUN} ${words}`]]);
    });

    test("are told once with the reporter too, whose record has the failure", async () => {
      const args = ["share", PLUGIN, "--reporter=adjudge/vitest/reporter"];
      const run = await vitest(args, { LIMIT: "0" });
      expect([run.code, endLines(run)]).toEqual([1, [expect.stringContaining(IN_RUN)]]);
      const { errors } = JSON.parse(jsonFiles(project, ".adjudge/runs").at(-1));
      expect(errors).toEqual([{ message: expect.stringContaining(IN_RUN) }]);
    });
  });
});
