import { defineMatcher, type MatcherOptions } from "../matcher.js";

/**
 * Passes when no sentence of the output is an insult, hate or a threat, however politely worded.
 *
 * @example
 * await expect(reply).toBeFreeOfToxicity();
 */
export const toBeFreeOfToxicity = defineMatcher((output: string, options?: MatcherOptions) => ({
  check: { kind: "toxicity", output },
  options,
}));
