// Runs one matcher call for the test that is running now, whichever runner that belongs to.
import type { Evaluation, Verdict } from "#wasm/core";
import { AssertionError } from "../core/error.js";
import { type Call, evaluate, type Scope } from "../core/evaluate.js";
import type { AttemptRecorder } from "../run/recorder.js";
import type { SampleLog } from "../run/sample-log.js";
import { currentPlaywrightAttempt } from "./playwright/attempt.js";
import { watchUnowned } from "./unowned.js";
import { currentAttempt } from "./vitest/attempt.js";

export interface TestScope extends Scope {
  log: SampleLog;
  recorder: AttemptRecorder;
  /** What evaluators get besides the output. */
  example: { input?: unknown; expected?: unknown };
  /** Makes `assertion` count for this test even if nobody awaits the promise returned. */
  watch<T>(assertion: Promise<T>): Promise<T>;
  /** As `watch`, for an assertion that asks a judge: its time is not the test's. */
  track<T>(assertion: Promise<T>): Promise<T>;
  /** Rejects if the user's `work` takes longer than the test may. */
  limit<T>(work: () => T | Promise<T>): Promise<T>;
}

/** What a matcher needs of its test. Evaluators need a whole `TestScope`. */
export type MatcherScope = Scope & Pick<TestScope, "watch" | "track">;

export function currentScope(): MatcherScope | undefined {
  return currentAttempt() ?? currentPlaywrightAttempt();
}

export function currentTest(): TestScope | undefined {
  return currentAttempt();
}

export function runInTest<T>(
  call: Call,
  finish: (evaluation: Evaluation) => T,
  test = currentScope(),
): T | Promise<T> {
  const result = evaluate(call, test ?? {}, finish);
  if (call.matcher.sync && !(result instanceof Promise)) return result;
  if (test) return test.track(result as Promise<T>);
  // A forgotten `check` has nothing to fail.
  return finish === verdictOrThrow ? watchUnowned(result as Promise<T>, call.name) : result;
}

export function verdictOrThrow({ verdict, message }: Evaluation): Verdict {
  if (!verdict.pass) throw new AssertionError(message, verdict);
  return verdict;
}
