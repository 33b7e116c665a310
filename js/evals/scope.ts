// What evaluators need of their test, beyond what matchers do.
import { currentTest, type TestScope } from "../assert/scope.js";
import { redactTexts } from "../assert/redact.js";
import type { AttemptRecorder } from "../record/recorder.js";
import type { SampleLog } from "../record/sample-log.js";

export interface EvalScope extends TestScope {
  log: SampleLog;
  recorder: AttemptRecorder;
  /** The same object for all the tests of one file. */
  file: object;
  /** What evaluators get besides the output. */
  example: { input?: unknown; expected?: unknown; metadata?: object };
  /** Rejects if the user's `work` takes longer than the test may. */
  limit<T>(work: () => T | Promise<T>): Promise<T>;
}

/** For a message of ours that quotes what an evaluator said or threw. */
export function redactMessage(message: string, test: EvalScope | undefined): string {
  if (!test) return redactTexts([message]).join();
  test.log.noteConfig();
  return test.recorder.privacy.data(message.toWellFormed());
}

/** The running test, if its runner has evals. */
export function currentEval(): EvalScope | undefined {
  const test = currentTest();
  return test && "limit" in test ? (test as EvalScope) : undefined;
}
