import { type Context, contextOf } from "../context.js";
import { defineMatcher, type MatcherOptions } from "../matcher.js";

/**
 * Passes when every claim in the output is backed by `context`.
 *
 * @example
 * await expect(answer).toBeGroundedIn(retrievedPassages);
 */
export const toBeGroundedIn = defineMatcher(
  (output: string, context: Context, options?: MatcherOptions) => {
    const { values, ...passages } = contextOf(context);
    return { check: { kind: "grounded", output, ...passages }, options, values };
  },
);
