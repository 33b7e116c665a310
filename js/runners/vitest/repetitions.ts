// Runs a test's body several times, and passes the test if enough of those samples pass.
import { expect, type RunnerTestCase } from "vitest";
import { warnIn } from "../../assert/privacy.js";
import { toProblem } from "../../record/problem.js";
import { runCore } from "../../host/wasm/run.js";
import { Attempt, runAs } from "./attempt.js";
import { flatten, isFault } from "./faults.js";
import * as internals from "./internals.js";
import { runSample } from "./sample.js";
import { withOwnSignal } from "./timeout.js";

type Body = () => Promise<unknown>;

const FAILURES_SHOWN = 3;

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
  return [...takeSoftErrors(), ...new Set(thrown)];
}

export async function runRepetitions(
  attempt: Attempt,
  body: Body,
  runner: internals.Runner,
  { repetitions, minPassRate: minimum = 1 }: { repetitions: number; minPassRate?: number },
): Promise<void> {
  const { task, recorder } = attempt;
  let outagesFail = false;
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
    outagesFail ||= sample.log.hasRefusedOutage;
  }
  // Each sample's count of assertions has been checked, and Vitest is about to check the last.
  resetAssertionCount(task, 1);

  recorder.passRate = counts;
  const { pass, inconclusive, message } = runCore().judgePassRate(counts);
  const { tries } = attempt;
  if (!pass || (inconclusive && (outagesFail || tries.missedRate))) {
    const earlier = inconclusive && tries.missedRate;
    const text = earlier
      ? `${message} An outage does not erase the earlier result: ${earlier}`
      : message;
    if (!pass) tries.missedRate = message;
    const error = Object.assign(new Error(text), { name: "AssertionError", stack: text });
    throw new AggregateError([error, ...failures.values()], text);
  }
  // A green test would otherwise hide the samples that did not pass.
  if (counts.passed < repetitions) warnIn(`adjudge: ${message}`, task.fullName, recorder.privacy);
  if (inconclusive) attempt.count({ gates: 1 }, message);
  else if (task.result?.state === "run") await task.context.annotate(message);
}
