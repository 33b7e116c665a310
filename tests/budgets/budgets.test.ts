import { afterAll, beforeAll, expect, test } from "vitest";
import { startLangSmith } from "../langsmith/server.ts";
import { runVitest, surprises, vitestProject } from "../support/vitest-project.ts";

const langsmith = await startLangSmith();
afterAll(langsmith.close);

let project;
beforeAll(async () => {
  project = await vitestProject();
  project.copy("tests/budgets/fixtures");
});

test("each missed gate fails its suite, with no reporter", async () => {
  const { code, output } = await project.exec("vitest", ["run", "gates"]);
  const failed = Array.from(output.matchAll(/FAIL +gates.test.ts > (.*)/g), ([, name]) => name);
  expect(failed).toEqual(["slow", "dear", "misspelt", "backwards", "torn", "unscored"]);
  for (const words of [
    "maxScores: the p99 of `latencyMs` is 9000 (n = 20), above 2000.",
    "the mean of `costUsd` is 0.000040 (n = 2, standard error 0.0000",
    "Did you mean `latencyMs`?",
    "minScores: lower is better for `toxic`",
    "minScores: lower is better for `total_tokens`",
    "lower is better for `k`, and other feedback says that higher is",
    "unscored ran on no test",
  ]) {
    expect(output).toContain(words);
  }
  expect(output).not.toContain("the p50");
  expect(code).toBe(1);
});

test("evaluators whose every eval is skipped fail their suite", async () => {
  const { code, output } = await project.exec("vitest", ["run", "skipped"]);
  const failed = Array.from(
    output.matchAll(/evaluators of .* > (.*) ran on no test/g),
    ([, name]) => name,
  );
  expect([code, failed]).toEqual([1, ["skip", "skipIf", "option", "inner", "itself"]]);
});

test.each([
  [["skipped", "-t", "two.*plain"], ""],
  [["skipped", "--allowOnly"], "one of two"],
])("evals that a filter leaves out are not missed: %j", async (args, ONLY) => {
  const { code, output } = await project.exec("vitest", ["run", ...args], { ONLY });
  expect([code, output]).toEqual([0, expect.stringMatching(/Tests +1 passed/)]);
});

test("a filter is held to the budget for what it chose", async () => {
  const { code, output } = await project.exec("vitest", ["run", "gates", "-t", "steps 0|plain"]);
  expect(output).toContain("maxScores did not check `latencyMs`");
  expect(code, output).toBe(0);
});

test("evaluatedBy follows a key's direction", async () => {
  expect(surprises(await runVitest(project, ["direction"]))).toEqual([]);
});

test("adjudge/langsmith has budgets, and uploads amounts that a score cannot hold", async () => {
  const env = { ...langsmith.env, LANGSMITH_TRACING: "true" };
  const { code, output } = await project.exec("vitest", ["run", "langsmith"], env);
  expect(output).toContain("the mean of `totalTokens` is 120000 (n = 1), above 1000.");
  expect(output).toContain("1 passed");
  expect(code).toBe(1);
  const sent = langsmith.feedbackOn(langsmith.runsNamed("a")[0]);
  const of = (name) => sent.find(({ key }) => key === name);
  expect([of("totalTokens").score, of("totalTokens").value]).toEqual([undefined, 120_000]);
  expect(of("costUsd")).toMatchObject({
    value: 0.00004,
    feedback_source: { metadata: { lower_is_better: true } },
  });
});

const PLUGIN =
  'import adjudge from "adjudge/vitest/plugin"; export default { plugins: [adjudge()],';
const REPORTER = 'export default { test: { reporters: ["default", "adjudge/vitest/reporter"],';

test.for([
  ["nothing", "export default {}", [], { SLOW: "1" }],
  ["nothing, with the plugin", `${PLUGIN} }`, [], {}],
  ["the config", "export default { test: { testTimeout: 900 } }", [], { CONFIGURED: "900" }],
  ["5000 in the config", `${PLUGIN} test: { testTimeout: 5000 } }`, [], { CONFIGURED: "5000" }],
  ["5000 as a flag", `${REPORTER} } }`, ["--testTimeout=5000"], { CONFIGURED: "5000" }],
])("the timeout of an eval, set by %s", async ([, config, flags, env]) => {
  project.write("timed.config.js", config);
  const args = ["run", "timeouts", "--config=timed.config.js", ...flags];
  const { code, output } = await project.exec("vitest", args, env);
  expect(code, output).toBe(0);
});
