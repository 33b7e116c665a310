import { defineMatcher, type MatcherOptions } from "../matcher.js";

/**
 * Passes when the output states every fact of a list or of a reference text.
 * The output may be a list of retrieved passages.
 *
 * @example
 * await expect(summary).toCoverFacts(["Returns take 30 days.", "There is no fee."]);
 */
export const toCoverFacts = defineMatcher(
  (output: string, facts: string | readonly string[], options?: MatcherOptions) => ({
    check: { kind: "coverage", output, facts: [facts].flat(), prose: typeof facts === "string" },
    options,
  }),
);
