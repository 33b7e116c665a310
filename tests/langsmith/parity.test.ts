// One suite under `langsmith/vitest` and under `adjudge/langsmith`.
import { afterAll, beforeAll, expect, test } from "vitest";
import { runVitest, surprises } from "../support/vitest-project.ts";
import { langsmithProject, runReported } from "./project.ts";
import { KEY, startLangSmith } from "./server.ts";

const [theirs, ours] = [await startLangSmith(), await startLangSmith()];
afterAll(() => [theirs, ours].forEach((server) => server.close()));
const tracing = (server) => ({ ...server.env, LANGSMITH_TRACING: "true" });

let project, theirRun, ourRun;
beforeAll(async () => {
  project = await langsmithProject();
  const suite = project.read("parity.test.ts");
  project.write("real.test.ts", suite.replace('"adjudge/langsmith"', '"langsmith/vitest"'));
  theirRun = await runVitest(project, ["real.test"], tracing(theirs));
  ourRun = await runVitest(project, ["parity.test"], tracing(ours));
});

const sorted = (items) =>
  items.toSorted((a, b) => (JSON.stringify(a) < JSON.stringify(b) ? -1 : 1));

function expectSame(view, count) {
  expect(view(ours)).toHaveLength(count);
  expect(sorted(view(ours))).toEqual(sorted(view(theirs)));
}

test("every test has the same title and outcome", () => {
  // Theirs end in a random id.
  const outcomes = ({ tests }) =>
    tests.map(({ fullName, status }) => [fullName.replace(/, test_id=.*/, ""), status]);
  expect(outcomes(ourRun)).toEqual(outcomes(theirRun));
  const failed = ourRun.tests.filter(({ status }) => status === "failed");
  expect(failed).toEqual(ourRun.tests.filter(({ title }) => title.startsWith("no:")));
  expect(failed).toHaveLength(13);
});

test("the dataset, its examples and the experiment are the same", () => {
  expectSame(({ datasets }) => datasets.map(({ name, extra }) => ({ name, extra })), 1);
  const untimed = { created_at: 0, modified_at: 0 };
  expectSame(({ examples }) => examples.map((example) => ({ ...example, ...untimed })), 9);
  expect(ours.sessions).toMatchObject([{ ...theirs.sessions[0], id: expect.any(String) }]);
});

test("the runs are the same, with their steps", () => {
  const view = ({ runs }) =>
    runs
      .filter((run) => run.session_name !== "evaluators")
      .map((run) => ({
        name: run.name,
        parent: runs.find(({ id }) => id === run.parent_run_id)?.name,
        trace: runs.find(({ id }) => id === run.trace_id).name,
        inputs: run.inputs,
        outputs: run.outputs ?? {},
        type: run.run_type,
        session: run.session_name,
        example: run.reference_example_id,
        failed: Boolean(run.error),
        tags: run.tags ?? [],
        model: run.extra.metadata.model,
        shape: `${run.dotted_order} ${run.start_time} ${run.end_time}`.replace(/[\da-f]/g, "0"),
      }));
  expectSame(view, 13);
});

test("the feedback is the same", () => {
  const view = ({ feedback, runs, sessions }) =>
    feedback.map(({ run_id, key, score, comment, feedback_source, ...rest }) => ({
      run: runs.find(({ id }) => id === run_id).name,
      ...{ key, score, comment, source: feedback_source.type },
      linked: [rest.trace_id === run_id, rest.session_id === sessions[0].id],
      fields: Object.keys(rest).sort(),
    }));
  expectSame(view, 21);
});

test("every request is of a kind that the real client makes, with the key", () => {
  const kinds = ({ requests }) =>
    requests.map(({ method, path }) => `${method} ${path.replace(/[\da-f-]{36}/, "ID")}`);
  // Its `sessions.createV2` makes the last.
  const real = [...kinds(theirs), "POST /v2/sessions"];
  expect(real).toEqual(expect.arrayContaining([...new Set(kinds(ours))]));
  expect(new Set(ours.requests.map(({ headers }) => headers["x-api-key"]))).toEqual(new Set([KEY]));
});

test("on the real package's dataset, a run writes only the example that changed", async () => {
  const edited = theirs.examples.find(({ inputs }) => inputs.n === 6);
  edited.inputs = { n: 0 };
  theirs.requests.length = 0;
  const { output } = await runReported(project, {}, ["parity.test"], tracing(theirs), "langsmith");
  const writes = theirs.requests.filter(({ path }) => path.startsWith("/v1/"));
  expect(writes.map(({ method }) => method)).toEqual(["PATCH"]);
  expect(edited.inputs).toEqual({ n: 6 });
  expect(theirs.sessions.map(({ name }) => name)).toEqual([
    "trial",
    expect.stringMatching(/^trial-/),
  ]);
  // Standing alone, the reporter prints Vitest's results and adjudge's summary.
  expect(output).toMatch(/Tests +13 failed[^]*LangSmith +Experiment "trial-/);
});

test("each entry's expect keeps its own thresholds in one file", async () => {
  expect(surprises(await runVitest(project, ["both.test"], ours.env))).toEqual([]);
});

test("the types fit a suite written for the real package", async () => {
  const flags = "--noEmit --strict --skipLibCheck --module nodenext --types node types.ts";
  expect(await project.exec("tsc", flags.split(" "))).toMatchObject({ code: 0, output: "" });
});
