import { defineMatcher, type MatcherOptions } from "../matcher.js";

/**
 * Passes when the output has the structure that `format` describes in words.
 * It needs a hosted or local judge.
 *
 * @example
 * await expect(reply).toBeFormatCompliant("a title, then exactly three bullet points");
 */
export const toBeFormatCompliant = defineMatcher(
  (output: string, format: string, options?: MatcherOptions) => ({
    check: { kind: "format", output, format },
    options,
  }),
);
