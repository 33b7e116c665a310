// The matchers in the form that every runner's `expect.extend` takes.
import type { Evaluation, Verdict } from "#wasm/core";
import { AdjudgeError } from "../core/error.js";
import { type Call, evaluate } from "../core/evaluate.js";
import { currentScope } from "./assert.js";
import { mapMatchers } from "./table.js";
import { watchUnowned } from "./unowned.js";

interface MatcherResult {
  pass: boolean;
  message: () => string;
}

/** The core has applied `.not` already, and the runner is about to apply it again. */
export function toResult({ verdict, message }: Evaluation): MatcherResult {
  return { pass: verdict.pass !== verdict.negated, message: () => message };
}

/**
 * Runners use an asymmetric matcher by reading `pass` at once, without awaiting. So the judge is
 * asked a moment later, and only if that has not happened.
 */
function whenAwaited(call: Call): Promise<MatcherResult> {
  const test = currentScope();
  let asymmetric = false;
  let verdict: Verdict | undefined;
  const finish = (evaluation: Evaluation): MatcherResult => {
    verdict = evaluation.verdict;
    return toResult(evaluation);
  };
  const result = Promise.resolve().then(() =>
    asymmetric ? { pass: false, message: () => "" } : evaluate(call, test ?? {}, finish),
  );
  // Only the runner sees this promise, so whether the user awaits it is out of sight.
  void test?.track(result).catch(() => {});
  if (!test) watchUnowned(result, call.name).catch(() => {});
  // The user awaits what the runner makes with `then`, which would otherwise resolve to nothing.
  const then = result.then.bind(result);
  result.then = ((fulfilled?: (result: MatcherResult) => unknown, rejected?: () => unknown) =>
    then(fulfilled && ((settled) => fulfilled(settled) ?? verdict), rejected)) as typeof then;
  return Object.defineProperty(result, "pass", {
    get() {
      asymmetric = true;
      throw new AdjudgeError(
        "invalid_argument",
        `${call.name} is asynchronous, so it could never fail as an asymmetric matcher. ` +
          `Write \`await expect(value).${call.name}(...)\` instead.`,
      );
    },
  });
}

/**
 * For the `expect` of any runner.
 *
 * @example
 * expect.extend(matchers);
 */
export const matchers = mapMatchers(
  (name, matcher) =>
    function (this: { isNot?: boolean }, received: unknown, ...args: unknown[]) {
      const call = { name, matcher, received, args, negated: Boolean(this.isNot) };
      if (!matcher.sync) return whenAwaited(call);
      const test = currentScope();
      const result = evaluate(call, test ?? {}, toResult);
      // A Locator makes any matcher asynchronous.
      if (result instanceof Promise) void test?.track(result).catch(() => {});
      return result;
    },
);
