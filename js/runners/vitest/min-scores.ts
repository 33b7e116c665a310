// Fails a suite whose mean scores fall short. It runs in the worker, so it needs no reporter.
import { afterAll, type RunnerTask, type RunnerTestCase, type RunnerTestSuite } from "vitest";
import { rethrow } from "../../host/error.js";
import { warn } from "../../host/warn.js";
import { countedAttempts, type RecordedTest } from "../../record/recorder.js";
import { type Sample, runCore } from "../../host/wasm/run.js";
import { tallies } from "./file-end.js";
import { markInconclusive } from "./inconclusive.js";
import { workerConfig } from "./internals.js";
import { type Gate, gateEachVariant } from "./variants.js";

function testsIn(task: RunnerTask): RunnerTestCase[] {
  return task.type === "test" ? [task] : task.tasks.flatMap(testsIn);
}

function samplesOf({ meta }: RunnerTestCase): Sample[] {
  const attempts = (meta as { adjudge?: RecordedTest }).adjudge?.attempts ?? [];
  return countedAttempts(attempts).flatMap(({ samples }) => samples);
}

/** Gives the failure, if there is one. */
async function check(
  tests: RunnerTestCase[],
  place: string,
  minScores: unknown,
): Promise<string | null> {
  const ran = tests.filter(({ result }) => result?.state === "pass" || result?.state === "fail");
  if (ran.length === 0) return null;
  const { testNamePattern, tagsFilter } = workerConfig() ?? {};
  const filtered = ran.length < tests.length && Boolean(testNamePattern ?? tagsFilter?.length);
  const scores = ran.map((test) => JSON.stringify(samplesOf(test)));
  const { failure, warning, inconclusive } = runCore().checkMinScores(minScores, scores, filtered);
  if (warning) warn(`${warning}\n  in ${place}`);
  for (const line of inconclusive) {
    warn(`adjudge: ${line}\n  in ${place}`);
    tallies.add({ gates: 1 });
    // A suite takes no annotation, so its last test stands in.
    await markInconclusive(ran.at(-1) as RunnerTestCase, line);
  }
  return failure;
}

export function requireScores(suite: RunnerTestSuite, minScores: unknown): void {
  const gate: Gate = (tests, place) => check(tests, place, minScores).catch(rethrow);
  afterAll(() => gateEachVariant(suite, testsIn(suite), gate), 0);
}
