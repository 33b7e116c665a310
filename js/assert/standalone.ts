// `expect` and `check`, which need no runner.
import type { Evaluation, Verdict } from "../host/wasm/core.js";
import { runInTest, verdictOf, verdictOrThrow } from "./run.js";
import type { Call } from "./scope.js";
import { mapMatchers, type Matchers } from "./table.js";

export type Assertions = Matchers & { readonly not: Matchers };

interface Subject {
  received: unknown;
  negated: boolean;
}

function entryPoint(
  finish: (evaluation: Evaluation, call: Call) => Verdict,
): (received: unknown) => Assertions {
  const methods = mapMatchers(
    (name, matcher) =>
      function (this: Subject, ...args: unknown[]) {
        const { received, negated } = this;
        return runInTest({ name, matcher, received, args, negated }, finish);
      },
  );
  const about = (received: unknown, negated: boolean): Matchers =>
    Object.assign(Object.create(methods) as Matchers, { received, negated });
  return (received) => Object.assign(about(received, false), { not: about(received, true) });
}

/**
 * Asserts on LLM output in any runner, or in none. A failure throws; a pass gives the verdict.
 *
 * @example
 * await expect(reply).toBeGroundedIn(policy);
 */
export const expect = entryPoint(verdictOrThrow);

/**
 * Gives the verdict, pass or fail. It throws only an `AdjudgeError`, when there is no verdict.
 *
 * @example
 * const { score, findings } = await check(reply).toBeGroundedIn(policy);
 */
export const check = entryPoint(verdictOf);
