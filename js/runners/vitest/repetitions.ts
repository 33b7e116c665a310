// Runs a test's body several times, and passes the test if enough of those samples pass.
import { expect, type RunnerTestCase } from "vitest";
import { warn } from "../../host/warn.js";
import { toProblem } from "../../record/sample-log.js";
import { runCore } from "../../host/wasm/run.js";
import { Attempt, runAs } from "./attempt.js";
import * as internals from "./internals.js";
import { runSample } from "./sample.js";
import { withOwnSignal } from "./timeout.js";

type Body = () => Promise<unknown>;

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

function resetAssertionCount(task: RunnerTestCase, assertionCalls: number): void {
  const state = { assertionCalls, isExpectingAssertions: false, expectedAssertionsNumber: null };
  expect.setState(state);
  internals.ownExpectOf(task)?.setState(state);
}

/** All that went wrong in one sample, taken off the test's own result. */
async function errorsOf(sample: Attempt, body: Body, runner: internals.Runner): Promise<unknown[]> {
  const { task } = sample;
  const takeSoftErrors = internals.collectSoftErrors(task);
  const thrown: unknown[] = [];
  const keep = (error: unknown): unknown => thrown.push(...flatten(error));
  await withOwnSignal(task, async (controller) => {
    await runAs(sample, () => runSample(sample, body))
      .then(() => internals.checkAssertionCount(runner, task))
      .catch(keep);
    await sample.pending.settle().catch(keep);
    // A sample that timed out may still be running.
    if (thrown.length > 0) controller.abort(thrown[0]);
  });
  sample.closed = true;
  return [...takeSoftErrors(), ...thrown];
}

export async function runRepetitions(
  { task, recorder }: Attempt,
  body: Body,
  runner: internals.Runner,
  { repetitions, minPassRate: minimum = 1 }: { repetitions: number; minPassRate?: number },
): Promise<void> {
  const counts = { passed: 0, failed: 0, inconclusive: 0, minimum };
  const failures = new Map<string, unknown>();
  for (let index = 0; index < repetitions; index++) {
    if (index > 0) {
      internals.rewindSnapshots(runner, task);
      resetAssertionCount(task, 0);
    }
    const sample = new Attempt(task, recorder, index);
    const errors = await errorsOf(sample, body, runner);
    if (internals.hasSkippedItself(task)) throw errors.at(-1);
    if (internals.isCancelled(runner)) task.context.skip("The run was cancelled.");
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
