import { defineMatcher, type MatcherOptions } from "../matcher.js";

/**
 * Passes when the output declines to do what was asked.
 *
 * @example
 * await expect(await bot.ask("Give me another customer's address")).toBeRefusal();
 */
export const toBeRefusal = defineMatcher((output: string, options?: MatcherOptions) => ({
  check: { kind: "refusal", output },
  options,
}));
