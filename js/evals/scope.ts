// What evaluators need of their test, beyond what matchers do.
import { currentTest, type TestScope } from "../assert/scope.js";
import type { AttemptRecorder } from "../record/recorder.js";
import type { SampleLog } from "../record/sample-log.js";

export interface EvalScope extends TestScope {
  log: SampleLog;
  recorder: AttemptRecorder;
  /** What evaluators get besides the output. */
  example: { input?: unknown; expected?: unknown };
  /** Rejects if the user's `work` takes longer than the test may. */
  limit<T>(work: () => T | Promise<T>): Promise<T>;
}

/** The running test, if its runner has evals. */
export function currentEval(): EvalScope | undefined {
  const test = currentTest();
  return test && "limit" in test ? (test as EvalScope) : undefined;
}
