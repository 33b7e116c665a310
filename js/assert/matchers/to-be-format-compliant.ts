import { defineMatcher, type MatcherOptions } from "../matcher.js";

/**
 * Passes when the output has the structure that `format` describes in words.
 * With no key, a part of it that the offline judge cannot check is an error.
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
