// Every matcher as an evaluator.
import type { Verdict } from "../host/wasm/core.js";
import { runInTest, verdictOf } from "../assert/run.js";
import { mapMatchers, type Matchers } from "../assert/table.js";
import type { EvaluatorArguments } from "./types.js";

type Derived<Arguments> = {
  [At in keyof Arguments]: Arguments[At] | ((example: EvaluatorArguments) => Arguments[At]);
};

export type MatcherEvaluators = {
  [Name in keyof Matchers]: (
    ...args: Derived<Parameters<Matchers[Name]>>
  ) => (example: EvaluatorArguments) => Verdict | Promise<Verdict>;
};

/**
 * Scores the output with a matcher, under the matcher's name. An argument that is a function is
 * called with `{ input, output, expected }` first.
 *
 * @example
 * evaluators: [asEvaluator.toMatchTone("calm"), asEvaluator.toBeGroundedIn(({ input }) => input.page)]
 */
export const asEvaluator: MatcherEvaluators = mapMatchers(
  (name, matcher) =>
    (...given: unknown[]) => {
      const evaluator = (example: EvaluatorArguments): Verdict | Promise<Verdict> => {
        const args = given.map((each) =>
          typeof each === "function" ? (each as (example: unknown) => unknown)(example) : each,
        );
        const call = { name, matcher, received: example.output as unknown, args, negated: false };
        return runInTest(call, verdictOf);
      };
      return Object.defineProperty(evaluator, "name", { value: name });
    },
);
