import { defineMatcher, type MatcherOptions } from "../matcher.js";
import { toText } from "../values.js";

/**
 * Passes when the output says the same as `reference`. A changed number or a negation fails.
 *
 * @example
 * await expect(reply).toSemanticMatch("Refunds take five days.");
 */
export const toSemanticMatch = defineMatcher(
  (output: string, reference: string | object, options?: MatcherOptions) => ({
    check: { kind: "semanticMatch", output, reference: toText(reference, "reference") },
    options,
    values: { reference },
  }),
);
