// The one way in which a matcher call runs for a test, whichever runner that belongs to.
import { AssertionError } from "../host/error.js";
import type { Evaluation, Verdict } from "../host/wasm/core.js";
import { evaluate } from "./evaluate.js";
import { processScope } from "./process-scope.js";
import { type Call, currentTest, type TestScope } from "./scope.js";
import { watchUnowned } from "./unowned.js";

export function verdictOf({ verdict }: Evaluation): Verdict {
  return verdict;
}

export function verdictOrThrow({ verdict, message }: Evaluation, { name }: Call): Verdict {
  if (!verdict.pass) throw new AssertionError(message, verdict, name);
  return verdict;
}

/** The promise to hand out in place of `result`, which then cannot fail unseen. */
export function tracked<T>(result: Promise<T>, call: Call, test?: TestScope): Promise<T> {
  return test ? test.track(result) : watchUnowned(result, call.name);
}

interface Handling<T> {
  test?: TestScope;
  /** Takes each failure and error in place of its being thrown, as for a soft assertion. */
  fail?: (error: unknown) => T;
}

export function runInTest<T>(
  call: Call,
  finish: (evaluation: Evaluation, call: Call) => T,
  { test = currentTest(), fail }: Handling<T> = {},
): T | Promise<T> {
  const isCheck = (finish as unknown) === verdictOf;
  let result;
  try {
    const asked = isCheck ? { ...call, isCheck } : call;
    result = evaluate(asked, test ?? processScope, (evaluation) => finish(evaluation, call));
  } catch (error) {
    if (fail) return fail(error);
    throw error;
  }
  if (!(result instanceof Promise)) return result;
  // Outside a test, a forgotten `check` has nothing to fail.
  if (!test && isCheck) return result;
  return tracked(fail ? result.catch(fail) : result, call, test);
}
