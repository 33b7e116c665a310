import { defineMatcher, type MatcherOptions } from "../matcher.js";
import { toText } from "../values.js";

/**
 * Passes when the output meets `criteria` better than `other` does, in both orders of asking.
 * A tie fails. It needs a hosted or local judge.
 *
 * @example
 * await expect(newReply).toBePreferredOver(oldReply, "clear and complete");
 */
export const toBePreferredOver = defineMatcher(
  (
    output: string,
    other: string | object,
    criteria: string | readonly string[],
    options?: MatcherOptions,
  ) => ({
    check: {
      kind: "preference",
      output,
      other: toText(other, "other text"),
      criteria: [criteria].flat(),
    },
    options,
    values: { other },
  }),
);
