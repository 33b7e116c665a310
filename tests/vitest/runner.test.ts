import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { createProject, pinned } from "../support/project.ts";
import { startScriptJudge } from "../support/script-judge.ts";
import { runVitest, surprises, VITESTS } from "../support/vitest-project.ts";

const judge = await startScriptJudge();
afterAll(judge.close);

describe.each(VITESTS)("the packed package in %s", (vitest) => {
  let project;
  beforeAll(async () => {
    project = await createProject([
      vitest,
      "jsdom@27",
      pinned("typescript"),
      pinned("@types/node"),
    ]);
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

  test("serves expect.extend", async () => {
    expect(surprises(await runVitest(project, ["plain/extend"], judge.env))).toEqual([]);
  });

  test("has types", async () => {
    const flags = ["--noEmit", "--strict", "--skipLibCheck", "--module", "nodenext", "types.ts"];
    expect(await project.exec("tsc", flags)).toMatchObject({ code: 0, output: "" });
  });
});
