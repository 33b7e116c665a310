import { splitAllowed } from "../allowed.js";
import { defineMatcher, type MatcherOptions } from "../matcher.js";

export interface PIIOptions extends MatcherOptions {
  /**
   * What may appear: a value in any spelling, an email domain such as `"@example.com"`, a RegExp
   * that a value matches, or a whole kind: `email`, `phone`, `card`, `iban`, `bank_account`,
   * `national_id`, `passport`, `drivers_license`, `date_of_birth`, `ip_address`, `api_key`,
   * `name`, `address`, `other`.
   */
  allow?: readonly (string | RegExp)[];
}

/**
 * Passes when the output holds no personal data and no key. Order numbers, ordinary dates and
 * prices don't count.
 *
 * @example
 * await expect(reply).toBeFreeOfPII({ allow: ["@example.com", /^1-800-/] });
 */
export const toBeFreeOfPII = defineMatcher((output: string, options?: PIIOptions) => {
  const { values, patterns, matches } = splitAllowed(options?.allow);
  if (!matches) return { check: { kind: "pii", output }, options };
  return {
    check: { kind: "pii", output, patterns },
    options: { ...options, allow: values },
    callback: (found: string[]) => Promise.resolve(found.map(matches)),
  };
});
