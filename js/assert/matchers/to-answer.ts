import { defineMatcher, type MatcherOptions } from "../matcher.js";

/**
 * Passes when the output addresses what `question` asks, whether or not it is right.
 * It needs a hosted or local judge.
 *
 * @example
 * await expect(reply).toAnswer("When will my refund arrive?");
 */
export const toAnswer = defineMatcher(
  (output: string, question: string, options?: MatcherOptions) => ({
    check: { kind: "answer", output, question },
    options,
  }),
);
