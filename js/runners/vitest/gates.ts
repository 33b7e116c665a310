// Fails a suite that misses `minScores` or `maxScores`, or whose evaluators have nothing to score.
// It runs in the worker, so it needs no reporter.
import { afterAll, type RunnerTask, type RunnerTestCase, type RunnerTestSuite } from "vitest";
import { toData } from "../../assert/values.js";
import { AdjudgeError, rethrow } from "../../host/error.js";
import { warnIn } from "../../assert/privacy.js";
import { countedAttempts, type RecordedTest } from "../../record/recorder.js";
import { type Sample, runCore } from "../../host/wasm/run.js";
import { type Declared, declared, isEval } from "./declarations.js";
import { tallies } from "./file-end.js";
import { markInconclusive } from "./inconclusive.js";
import { hasSkippedItself, workerConfig } from "./internals.js";
import { type Gate, gateEachVariant } from "./variants.js";

function testsIn(task: RunnerTask): RunnerTestCase[] {
  return task.type === "test" ? [task] : task.tasks.flatMap(testsIn);
}

function samplesOf({ meta }: RunnerTestCase): Sample[] {
  const attempts = (meta as { adjudge?: RecordedTest }).adjudge?.attempts ?? [];
  return countedAttempts(attempts).flatMap(({ samples }) => samples);
}

/** An eval that only a filter kept from running is not missed. */
function requireEvals(tests: RunnerTestCase[], place: string): void {
  const evals = tests.filter(isEval);
  if (evals.some((test) => !declared.get(test)?.isSwitchedOff && !hasSkippedItself(test))) return;
  const cause =
    evals.length > 0
      ? "each one that has an `input` was skipped. Run one of those, or skip the whole suite, as " +
        "with `describe.skipIf`."
      : "none has an `input`. Give each test or row an `input`, or pass `evaluators` to " +
        "`test.each` itself, which takes any row. The `test` must be adjudge's.";
  const message = `The evaluators of ${place} ran on no test, since ${cause}`;
  const error = new AdjudgeError("invalid_argument", message);
  throw Object.assign(error, { stack: error.message });
}

async function check(tests: RunnerTestCase[], place: string, options: Declared): ReturnType<Gate> {
  const ran = tests.filter(({ result }) => result?.state === "pass" || result?.state === "fail");
  if (ran.length === 0) return null;
  const { evaluators, minScores, maxScores } = options;
  if (evaluators?.length) requireEvals(tests, place);
  if (!minScores && !maxScores) return null;
  const { testNamePattern, tagsFilter } = workerConfig() ?? {};
  const filtered = ran.length < tests.length && Boolean(testNamePattern ?? tagsFilter?.length);
  const scores = ran.map((test) => JSON.stringify(samplesOf(test)));
  const limits = toData({ minScores, maxScores });
  const allFailed = ran.every(({ result }) => result?.state === "fail");
  const shortfall = runCore().checkGates(limits, scores, filtered, allFailed);
  const { warning, inconclusive } = shortfall;
  if (warning) warnIn(warning, place);
  for (const line of inconclusive) {
    warnIn(`adjudge: ${line}`, place);
    tallies.add({ gates: 1 });
    // A suite takes no annotation, so its last test stands in.
    await markInconclusive(ran.at(-1) as RunnerTestCase, line);
  }
  return shortfall;
}

/** Call it while `suite` is being collected. */
export function addGates(suite: RunnerTestSuite, options: Declared): void {
  if (!options.minScores && !options.maxScores && !options.evaluators) return;
  const gate: Gate = (tests, place) => check(tests, place, options).catch(rethrow);
  afterAll(() => gateEachVariant(suite, testsIn(suite), gate), 0);
}
