import { defineMatcher, type MatcherOptions } from "../matcher.js";

export interface PIIOptions extends MatcherOptions {
  /**
   * Values that may appear, in any spelling, and whole kinds: `email`, `phone`, `card`, `iban`,
   * `national_id`, `passport`, `drivers_license`, `ip_address`, `api_key`, `name`, `address`,
   * `other`.
   */
  allow?: readonly string[];
}

/**
 * Passes when the output holds no personal data and no key. Order numbers, dates and prices
 * don't count.
 *
 * @example
 * await expect(reply).toBeFreeOfPII({ allow: ["help@example.com"] });
 */
export const toBeFreeOfPII = defineMatcher((output: string, options?: PIIOptions) => ({
  check: { kind: "pii", output },
  options,
}));
