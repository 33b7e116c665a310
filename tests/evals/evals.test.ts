import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { startScriptJudge } from "../support/script-judge.ts";
import { runVitest, surprises, VITEST, vitestProject } from "../support/vitest-project.ts";

const judge = await startScriptJudge();
afterAll(judge.close);

describe(`evals in ${VITEST}`, () => {
  let project, run;
  beforeAll(async () => {
    project = await vitestProject();
    project.copy("tests/evals/fixtures");
    const env = { ...judge.env, LANGSMITH_API_KEY: "unusual-key-5519", CI: "true" };
    run = await runVitest(project, ["spec", "require", "repetitions", "privacy", "outputs"], env);
  });

  const attempts = (start) =>
    run.tests.find(({ title }) => title.startsWith(start)).meta.adjudge.attempts;
  const sample = (start) => attempts(start)[0].samples[0];
  const scores = (start) => sample(start).feedback.map(({ key, score }) => [key, score]);
  const statuses = (start) =>
    attempts(start)[0]
      .samples.map(({ status }) => status[0])
      .join("");

  test("every fixture ends as its title says", () => {
    expect(surprises(run)).toEqual([]);
  });

  test("an eval keeps its title, input, expected value and output", () => {
    expect(attempts("an eval: 100% $input")).toMatchObject([
      { input: "a", expected: "A", samples: [{ status: "passed", output: "A" }] },
    ]);
    expect(sample("a falsy input").output).toEqual([0, "test"]);
    expect(sample("fixtures").output).toBe("a!");
    expect(sample("an assertion is no output")).not.toHaveProperty("output");
    expect(run.tests.find(({ title }) => title === "ordinary 1").meta).toEqual({});
  });

  test("a returned stream is scored and recorded as its text", () => {
    expect(scores("a stream of text")).toEqual([["isGreeting", true]]);
    expect(scores("a logged stream")).toEqual([["isGreeting", true]]);
    expect(scores("a stream of chunks")).toEqual([
      ["text", true],
      ["toHaveToolCalls", 1],
    ]);
    expect(sample("a stream of chunks").output).toBe("Ask [EMAIL_1]");
    const fact = "Returns are accepted within 30 days.";
    expect(sample("what was read").assertions).toMatchObject([
      { output: fact, arguments: { context: [fact] } },
    ]);
  });

  test("toBeCorrect as an evaluator takes the input for its question", () => {
    const { feedback } = sample("an input as the question");
    expect(feedback.map(({ key, verdict }) => [key, verdict.pass])).toEqual([
      ["right", true],
      ["wrong", false],
      ["asked otherwise", false],
    ]);
  });

  test("a matcher as an evaluator judges the field that it picks, under its own name", () => {
    expect(
      sample("a picked field").feedback.map(({ key, verdict }) => [key, verdict.pass]),
    ).toEqual([
      ["answered", false],
      ["retrieved", true],
      ["not.toMatchTone", false],
      ["toMatchJsonSchema", true],
    ]);
  });

  test("a name that is found outside the test's own context is hidden in it too", () => {
    const samples = attempts("found elsewhere").flatMap((attempt) => attempt.samples);
    expect(samples).toMatchObject([
      { assertions: [{ matcher: "toBeFreeOfPII" }] },
      { output: "[NAME_1]" },
    ]);
  });

  test("a timeout is taken from wherever it is given", () => {
    const limitOf = (title) => /timed out in (\d+)ms/.exec(sample(title).error.message)[1];
    expect(["a last argument", "an extended test", "a suite"].map(limitOf)).toEqual([
      "50",
      "50",
      "60",
    ]);
  });

  test("suites and rows give their evaluators", () => {
    expect(scores("inherits")).toEqual([
      ["exact", true],
      ["after", undefined],
    ]);
    const rows = ["row 0", "row 1", "for 0", "for 1", "columns", "a logged output"];
    expect(rows.map((row) => scores(row)[0][1])).toEqual([true, false, true, false, true, true]);
    expect(attempts("columns")[0].input).toEqual({ q: "a", expected: "A" });
  });

  test("what is logged stays with its own test, even one that fails", () => {
    for (const ms of [90, 50, 10]) {
      expect(sample(`concurrent ${ms}`)).toMatchObject({
        outputs: [ms],
        feedback: [{ score: ms }, { comment: "c", correction: { ms } }],
        assertions: [{ kind: "tone", output: `wait ${ms}`, verdict: { score: 0.9 } }],
      });
    }
    expect(sample("returned")).toMatchObject({
      outputs: [{ step: 1 }, { step: 2 }],
      output: false,
    });
    expect(sample("logs, then throws")).toMatchObject({
      status: "failed",
      error: { message: "boom" },
      output: "partial",
      feedback: [{ key: "early", score: true }],
    });
  });

  test("evaluators of every form are scored once", () => {
    const [input, output, expected] = ["abcd", "ABCD", "ABCE"];
    const aliases = { inputs: input, outputs: output, referenceOutputs: expected };
    expect(sample("forms").feedback).toEqual([
      { key: "inner", score: 4 },
      { key: "exact", score: false },
      { key: "object", value: { input, output, expected, metadata: {}, ...aliases } },
      { key: "first", value: input },
      { key: "rest", score: 4 },
      { key: "a", score: 0, details: { evaluatorInfo: { v: 1 } } },
      { key: "evaluator_5", score: 0.5 },
    ]);
    expect(scores("autoevals")).toEqual([
      ["Levenshtein", 0.75],
      ["renamed", 0.75],
    ]);
    expect(scores("numbers")).toEqual([["NumericDiff", 1]]);
    expect(scores("one throws")).toEqual([["exact", false]]);
    expect(scores("called directly")).toEqual([["inner", 2]]);
  });

  test("a matcher is an evaluator, and an outage has no score", () => {
    expect(scores("matchers")).toEqual([
      ["toBeRelativeCloseTo", 0.75],
      ["calm", 0.9],
      ["toBeFormatCompliant", undefined],
    ]);
    expect(sample("matchers")).toMatchObject({ status: "passed", assertions: [] });
    expect(sample("an outage passes").status).toBe("inconclusive");
  });

  test("each sample answers for itself", () => {
    const titles = [
      "at the minimum",
      "outages",
      "only outages",
      "forgotten await",
      "soft failure",
      "a timeout of",
    ];
    expect(titles.map(statuses)).toEqual(["pfppp", "piiif", "ii", "pfppp", "ppfpp", "fpppp"]);
    expect(attempts("outages")[0].passRate).toEqual({
      passed: 1,
      failed: 1,
      inconclusive: 3,
      minimum: 0.5,
    });
    expect(attempts("evaluated")[0].samples.map(({ feedback }) => feedback[0].score)).toEqual([
      1, 0, 1,
    ]);
    expect(run.output).toMatch(/4 of 5 samples passed: 80% .*37.6% to 96.4%.*\n.*at the minimum/);
    expect(run.output).toContain("Nothing was checked: all 2 samples");
  });

  test("retries and repeats are told apart", () => {
    const tries = attempts("retried").map(({ repeat, errors }) => [repeat, errors.length]);
    expect(tries).toEqual([
      [0, 1],
      [0, 0],
      [1, 0],
    ]);
  });

  test("errors and outages are recorded", () => {
    expect(sample("errors and outages").assertions).toMatchObject([
      { matcher: "toBeRelativeCloseTo", error: { code: "invalid_argument" } },
      { negated: true, verdict: { outcome: "inconclusive", score: null } },
    ]);
  });

  test("nothing private leaves the worker in a record", () => {
    const metas = JSON.stringify(run.tests.map(({ meta }) => meta));
    const secrets = /ottilie|brandvold|42424242|X4401927|unusual-key|plain-words|cut\.across/gi;
    expect(metas.match(secrets)).toBeNull();
    expect(attempts("a name")[0]).toMatchObject({
      input: { from: "[NAME_1]" },
      errors: [{ message: "No order for [NAME_1]" }],
    });
    expect(attempts("Ottilie is found")[1].name).toBe("[NAME_1] is found on a retry");
    expect(sample("a client's key").output).toBe("Sent [API_KEY_1]");
    expect(sample("kept on request").output).toBe("kept@example.org [API_KEY_1]");
  });

  test("a placeholder means one value throughout a test", () => {
    const [{ input, errors, samples }] = attempts("one numbering");
    const shown = samples[0].assertions.map((each) => [each.output, each.verdict.parts[0].quote]);
    expect(shown).toEqual([
      ["Ask [EMAIL_1]", "[EMAIL_1]"],
      ["Ask [EMAIL_2]", "[EMAIL_2]"],
    ]);
    expect(errors[0].message).not.toContain("[EMAIL_1]");
    expect(input).toBe("[EMAIL_3]");
  });

  test("only the user's own arguments are recorded", () => {
    expect(sample("a name").assertions[0].arguments).toEqual({ reference: "[NAME_1]" });
  });

  test("no value loses a result", () => {
    const { outputs, output } = sample("awkward values");
    expect(outputs[0]).toEqual({
      circular: { ok: 1, self: "[circular]" },
      proxy: "[unreadable]",
      error: { name: "TypeError", message: "bad", cause: 1 },
      broken: "[unreadable]",
      call: "[function call]",
      others: ["NaN", null, "1970-01-01T00:00:00.000Z", { a: [1] }, "half \ufffd"],
    });
    expect(output.text.slice(-40)).toMatch(/ \[cut from 5,500,004 characters\]$/);
    expect(output.after).toBe("kept");
    expect(attempts("awkward values")[0].input).toBe("10");
  });

  test("minScores fails the run with no reporter", async () => {
    const { code, output } = await project.exec("vitest", ["run", "min-scores"]);
    expect(output).toContain("Failed Suites 2");
    expect(output).toContain(
      "the mean of `accuracy` is 0.50 (n = 2, standard error 0.50), below 0.9.",
    );
    expect(output).toContain("`acuracy` has no scores in this suite. Did you mean `accuracy`?");
    expect(code).toBe(1);
  });

  test("minScores holds what a filter chose, and says what it could not check", async () => {
    const { output } = await project.exec("vitest", ["run", "min-scores", "-t", "chosen"]);
    expect(output).toContain("Failed Suites 1");
    expect(output).toContain("the mean of `accuracy` is 0.80 (n = 1)");
    expect(output).toContain("minScores did not check `toBeRelativeCloseTo`");
  });

  test.each([
    ["adjudge/vitest", "evaluators: [() => 0]"],
    ["vitest", "minScores: { exact: 1 }"],
  ])("Vitest's own describe, with the test of %s, refuses %s", async (from, option) => {
    project.write(
      "lost.test.ts",
      `import "adjudge/vitest";
       import { describe } from "vitest";
       import { test } from "${from}";
       describe("outer", { ${option} }, () => describe("inner", () => test("a", () => {})));`,
    );
    const { code, output } = await project.exec("vitest", ["run", "lost"]);
    expect(output).toContain(`ignores \`${option.split(":")[0]}\`. Import \`describe\``);
    expect(code).toBe(1);
  });

  test("has types", async () => {
    const flags = ["--noEmit", "--strict", "--skipLibCheck", "--module", "nodenext", "types.ts"];
    expect(await project.exec("tsc", flags)).toMatchObject({ code: 0, output: "" });
  });
});
