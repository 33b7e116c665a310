// The matchers in the form that every runner's `expect.extend` takes.
import type { Evaluation, Verdict } from "../host/wasm/core.js";
import { AdjudgeError } from "../host/error.js";
import { shared } from "../host/shared.js";
import { callSite } from "../host/stack.js";
import { evaluate } from "./evaluate.js";
import { processScope } from "./process-scope.js";
import { tracked } from "./run.js";
import { type Call, currentTest, type Scope } from "./scope.js";
import { mapMatchers } from "./table.js";

export interface MatcherResult {
  pass: boolean;
  message: () => string;
}

/** The core has applied `.not` already, and the runner is about to apply it again. */
export function toResult({ verdict, message }: Evaluation): MatcherResult {
  return { pass: verdict.pass !== verdict.negated, message: () => message };
}

/** Runs `call` inside a runner's own `expect`, which reports the result itself. */
export function runInExpect(
  call: Call,
  finish = toResult,
  outsideTests: Scope = processScope,
): MatcherResult | Promise<MatcherResult> {
  const test = currentTest();
  const result = evaluate(call, test ?? outsideTests, finish);
  // A Locator makes any matcher asynchronous, and a runner does not always wait for it.
  if (result instanceof Promise) tracked(result, call, test).catch(() => {});
  return result;
}

/** Added to an asymmetric matcher's arguments, it stands for `langsmith` in the call. */
export const LANGSMITH = shared("langsmith", () => ({ toJSON: () => "as in LangSmith" }));

/**
 * Runners use an asymmetric matcher by reading `pass` at once, without awaiting. So the judge is
 * asked a moment later, and only if that has not happened.
 */
function whenAwaited(call: Call): Promise<MatcherResult> {
  const [test, site] = [currentTest(), callSite()];
  let asymmetric = false;
  let verdict: Verdict | undefined;
  const finish = (evaluation: Evaluation): MatcherResult => {
    verdict = evaluation.verdict;
    return toResult(evaluation);
  };
  const result = Promise.resolve().then(() =>
    asymmetric
      ? { pass: false, message: () => "" }
      : evaluate(call, test ?? processScope, finish, site),
  );
  // Only the runner sees this promise, so whether the user awaits it is out of sight.
  tracked(result, call, test).catch(() => {});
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
      const langsmith = args.at(-1) === LANGSMITH;
      if (langsmith) args.pop();
      const call = { name, matcher, received, args, negated: Boolean(this.isNot), langsmith };
      return matcher.sync ? runInExpect(call) : whenAwaited(call);
    },
);
