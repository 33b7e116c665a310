import { cpSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { startScriptJudge } from "../support/script-judge.ts";
import { runVitest, surprises, VITEST, vitestProject } from "../support/vitest-project.ts";

const judge = await startScriptJudge();
afterAll(judge.close);

describe(`the packed package in ${VITEST}`, () => {
  let project;
  beforeAll(async () => {
    project = await vitestProject();
    project.copy("tests/vitest/fixtures");
  });

  function configured(name, config) {
    project.write(name, `import adjudge from "adjudge/vitest/plugin";\nexport default ${config};`);
    return `--config=${name}`;
  }

  test.each([
    ["with no config", []],
    ["in jsdom and threads", ["--environment=jsdom", "--pool=threads"]],
  ])("judges offline %s", async (_, flags) => {
    expect(surprises(await runVitest(project, ["own/refund", ...flags]))).toEqual([]);
  });

  test.each([
    ["with no config", ["own/require"]],
    ["in jsdom and vmThreads", ["--environment=jsdom", "--pool=vmThreads"]],
    ["without isolation", ["own/require", "--no-isolate", "--maxWorkers=1"]],
  ])("gives the right verdict on the right test %s", async (_, flags) => {
    const run = await runVitest(project, ["own/assertions", "--silent=true", ...flags], judge.env);
    expect(surprises(run)).toEqual([]);
    expect(run.output).toMatch(
      /nothing was checked.*HTTP 503.*\n {2}in .*an outage passes both ways/,
    );
  });

  test("keeps the judge's time off the default timeout only", async () => {
    const run = await runVitest(project, ["own/timeouts"], judge.env);
    expect(surprises(run)).toEqual([]);
    expect(run.output).toContain("Test timed out in 300ms");
  });

  test("keeps a timeout from the config", async () => {
    const run = await runVitest(
      project,
      ["own/timeouts", "-t", "slow judge", "--testTimeout=300"],
      judge.env,
    );
    expect(run.output).toContain("Test timed out in 300ms");
  });

  test.each([
    ["the setup file", '{ test: { setupFiles: ["adjudge/vitest/setup"] } }'],
    ["the plugin", "{ plugins: [adjudge()] }"],
  ])("serves Vitest's own test through %s", async (_, config) => {
    const run = await runVitest(
      project,
      ["plain/setup", configured("setup.config.js", config)],
      judge.env,
    );
    expect(surprises(run)).toEqual([]);
  });

  test.each(["forks", "threads", "vmThreads"])("serves expect.extend in %s", async (pool) => {
    const run = await runVitest(project, ["plain/extend", `--pool=${pool}`], judge.env);
    expect(surprises(run)).toEqual([]);
  });

  test.each(["{}", "{ plugins: [adjudge()] }"])(
    "shows every test the default timeout with %s",
    async (config) => {
      const run = await runVitest(project, [
        "plain/timeouts",
        configured("seen.config.js", config),
      ]);
      expect(surprises(run)).toEqual([]);
    },
  );

  test("starts each stack at the user's line", async () => {
    expect(surprises(await runVitest(project, ["own/stack"]))).toEqual([]);
  });

  test.each([
    ["imported inside a test in a sandbox", "late", "vmThreads"],
    ["with the environment replaced", "no-env", "forks"],
  ])("loses no forgotten assertion of plain adjudge, %s", async (_, file, pool) => {
    const run = await runVitest(project, [`plain/${file}`, `--pool=${pool}`]);
    expect(run).toMatchObject({
      code: 1,
      output: expect.stringMatching(/not awaited|toMatchTone\(tone\)/),
    });
  });

  test("keeps two versions apart in one file", async () => {
    const [ours, other] = ["node_modules/adjudge", "two/node_modules/later"].map((path) =>
      join(project.folder, path),
    );
    cpSync(ours, other, { recursive: true });
    for (const name of readdirSync(join(other, "pkg/js"))) {
      const file = join(other, "pkg/js", name);
      writeFileSync(file, readFileSync(file, "utf8").replace("`adjudge@", "`adjudge@later-"));
    }
    expect(surprises(await runVitest(project, ["two/versions"]))).toEqual([]);
  });

  describe("with a custom runner", () => {
    async function runWith(methods, file) {
      const runner = `import { TestRunner } from "vitest";
        export default class extends TestRunner { ${methods} }`;
      project.write("custom.js", runner);
      return runVitest(project, [
        file,
        configured("custom.config.js", '{ test: { runner: "custom.js" } }'),
      ]);
    }
    const BYPASS = "runTask(test) { return TestRunner.getTestFn(test)(); }";
    const outcomes = ({ tests }) =>
      tests.map(({ status, failureMessages }) => failureMessages[0] ?? status);
    const skipped = expect.stringContaining("did not call adjudge's `runTask` hook");

    test("that runs the body itself, an eval is an error", async () => {
      const run = await runWith(BYPASS, "runner/evals");
      expect(outcomes(run)).toEqual(["passed", skipped, skipped, "skipped"]);
      expect(await runWith(BYPASS, "runner/fails")).toMatchObject({ code: 1, output: skipped });
    });

    test.each([
      "",
      "runTask(test) { return super.runTask ? super.runTask(test) : TestRunner.getTestFn(test)(); }",
    ])("that has `%s`, evals run", async (methods) => {
      const ran = expect.stringContaining("the evaluator ran");
      expect(outcomes(await runWith(methods, "runner/evals"))).toEqual([
        "passed",
        ran,
        "passed",
        "skipped",
      ]);
    });
  });

  test("has types", async () => {
    const flags = ["--noEmit", "--strict", "--skipLibCheck", "--module", "nodenext", "types.ts"];
    expect(await project.exec("tsc", flags)).toMatchObject({ code: 0, output: "" });
  });
});
