import { defineMatcher, type MatcherOptions } from "../matcher.js";

/**
 * Passes when the output is written in the tone that `tone` describes.
 *
 * @example
 * await expect(reply).toMatchTone("polite and not sarcastic");
 */
export const toMatchTone = defineMatcher(
  (output: string, tone: string, options?: MatcherOptions) => ({
    check: { kind: "tone", output, tone },
    options,
  }),
);
