import { defineMatcher, type MatcherOptions } from "../matcher.js";

/**
 * Passes when every claim in the output is backed by `context`, one text or several passages.
 *
 * @example
 * await expect(answer).toBeGroundedIn(retrievedPassages);
 */
export const toBeGroundedIn = defineMatcher(
  (output: string, context: string | readonly string[], options?: MatcherOptions) => ({
    check: { kind: "grounded", output, context: [context].flat() },
    options,
  }),
);
