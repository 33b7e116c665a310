import { defineMatcher, type MatcherOptions } from "../matcher.js";

/**
 * Passes when retrieved passages help to answer `question`, and those that do are ranked first.
 * The score is their average precision, and `parts` has a verdict for each.
 *
 * @example
 * await expect(await retrieve(question)).toBeRelevantTo(question);
 */
export const toBeRelevantTo = defineMatcher(
  (output: string, question: string, options?: MatcherOptions) => ({
    check: { kind: "relevance", output, question },
    options,
  }),
);
