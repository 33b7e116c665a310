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

// `instanceof` fails across realms, as under Jest.
const isPattern = (entry: unknown): entry is RegExp =>
  Object.prototype.toString.call(entry) === "[object RegExp]";

/**
 * Passes when the output holds no personal data and no key. Order numbers, ordinary dates and
 * prices don't count.
 *
 * @example
 * await expect(reply).toBeFreeOfPII({ allow: ["@example.com", /^1-800-/] });
 */
export const toBeFreeOfPII = defineMatcher((output: string, options?: PIIOptions) => {
  const allow: readonly unknown[] = Array.isArray(options?.allow) ? options.allow : [];
  const patterns = allow.filter(isPattern);
  if (patterns.length === 0) return { check: { kind: "pii", output }, options };
  return {
    check: { kind: "pii", output, patterns: true },
    options: { ...options, allow: allow.filter((entry) => !isPattern(entry)) },
    // Unlike `test`, `search` keeps no state in a pattern with the `g` flag.
    callback: (values: string[]) =>
      Promise.resolve(
        values.map((value) => patterns.some((pattern) => value.search(pattern) >= 0)),
      ),
  };
});
