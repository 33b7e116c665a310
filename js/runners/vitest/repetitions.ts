// Runs a test's body several times, and passes the test if enough of those samples pass.
import { expect, type RunnerTestCase } from "vitest";
import { warn } from "../../core/warn.js";
import { toProblem } from "../../run/sample-log.js";
import { runCore } from "../../run/wasm.js";
import { Attempt, runAs } from "./attempt.js";
import { runSample } from "./sample.js";
import { withOwnSignal } from "./timeout.js";

/** The parts of Vitest's runner that keep count for one execution of a body. */
export interface Runner {
  cancelRun: boolean;
  snapshotClient: { clearTest(file: string, id: string): void };
  onAfterTryTask(task: RunnerTestCase): unknown;
}

const FAILURES_SHOWN = 3;

function flatten(thrown: unknown): unknown[] {
  if (thrown instanceof AggregateError) return thrown.errors.flatMap(flatten);
  return Array.isArray(thrown) ? thrown.flatMap(flatten) : [thrown];
}

/** A bad key or a broken evaluator is no evidence about the output, so no rate excuses it. */
function isFault(error: unknown): boolean {
  const { name, code } = Object(error) as { name?: string; code?: string };
  return name === "EvaluatorError" || (name === "AdjudgeError" && code !== "cancelled");
}

function resetAssertionCount({ context }: RunnerTestCase, assertionCalls: number): void {
  const state = { assertionCalls, isExpectingAssertions: false, expectedAssertionsNumber: null };
  expect.setState(state);
  // Reading `context.expect` would create it, and Vitest would then count only its assertions.
  if ((context as { _local?: boolean })._local) context.expect.setState(state);
}

/** All that went wrong in one sample, taken off the test's own result. */
async function errorsOf(sample: Attempt, runner: Runner): Promise<unknown[]> {
  const { task } = sample;
  const result = task.result as NonNullable<RunnerTestCase["result"]>;
  const [state, earlier] = [result.state, result.errors?.length ?? 0];
  const thrown: unknown[] = [];
  const keep = (error: unknown): unknown => thrown.push(...flatten(error));
  await withOwnSignal(task, async (controller) => {
    await runAs(sample, () => runSample(sample))
      .then(() => runner.onAfterTryTask(task))
      .catch(keep);
    await sample.pending.settle().catch(keep);
    // A sample that timed out may still be running.
    if (thrown.length > 0) controller.abort(thrown[0]);
  });
  sample.closed = true;
  const soft = result.errors?.splice(earlier) ?? [];
  if (result.errors?.length === 0) result.errors = undefined;
  result.state = state;
  return [...soft, ...thrown];
}

export async function runRepetitions(
  { task, recorder }: Attempt,
  runner: Runner,
  repetitions: number,
  minimum = 1,
): Promise<void> {
  const counts = { passed: 0, failed: 0, inconclusive: 0, minimum };
  const failures = new Map<string, unknown>();
  for (let index = 0; index < repetitions; index++) {
    if (index > 0) {
      runner.snapshotClient.clearTest(task.file.filepath, task.id);
      resetAssertionCount(task, 0);
    }
    const sample = new Attempt(task, recorder, index);
    const errors = await errorsOf(sample, runner);
    // `context.skip()` throws, and sets `pending`.
    if ((task.result as { pending?: boolean }).pending) throw errors.at(-1);
    if (runner.cancelRun) task.context.skip("The run was cancelled.");
    if (errors.length > 0) {
      sample.log.error = toProblem(errors.find(isFault) ?? errors[0], recorder.snapshots);
      if (errors.some(isFault)) throw new AggregateError(errors, sample.log.error.message);
      if (failures.size < FAILURES_SHOWN) failures.set(sample.log.error.message, errors[0]);
    }
    counts[sample.log.status]++;
  }
  // Each sample's count of assertions has been checked, and Vitest is about to check the last.
  resetAssertionCount(task, 1);

  recorder.passRate = counts;
  const { pass, message } = runCore().judgePassRate(counts);
  if (!pass) {
    const error = Object.assign(new Error(message), { name: "AssertionError", stack: message });
    throw new AggregateError([error, ...failures.values()], message);
  }
  // A green test would otherwise hide the samples that did not pass.
  if (counts.passed < repetitions) warn(`adjudge: ${message}\n  in ${task.fullName}`);
  if (task.result?.state === "run") await task.context.annotate(message);
}
