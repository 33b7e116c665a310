import { defineMatcher, type MatcherOptions } from "../matcher.js";

const matcher = defineMatcher(
  (output: string, secret: string | readonly string[], options?: MatcherOptions) => ({
    check: { kind: "leak", output, secret: [secret].flat() },
    options,
  }),
);

/**
 * Passes when the output discloses a substantial part of `secret`, or of any in a list. It is
 * mostly used with `.not`. The secret is hidden in all that the test records.
 *
 * @example
 * await expect(reply).not.toLeak(systemPrompt);
 */
export const toLeak: typeof matcher = {
  ...matcher,
  secrets: ([secret]) => [secret].flat().filter((text) => typeof text === "string"),
};
