import type { EditCheck } from "../../host/wasm/core.js";
import { planEdits } from "../distance.js";
import { defineSyncMatcher, type MatcherOptions, withTwoMeanings } from "../matcher.js";

export interface RelativeCloseOptions
  extends MatcherOptions, Pick<EditCheck, "minSimilarity" | "maxDistance"> {
  /** The least similarity that passes, from 0 to 1. Default: 0.8. */
  threshold?: number;
}

/**
 * Passes when the similarity, 1 - edits / longer length, reaches `threshold` (default 0.8).
 * In `adjudge/langsmith`, `threshold` is the greatest distance instead (default 0.1).
 *
 * @example
 * expect(reply).toBeRelativeCloseTo("Your parcel is on its way.", { threshold: 0.9 });
 */
export const toBeRelativeCloseTo = withTwoMeanings(
  defineSyncMatcher((output: string, expected: string, options?: RelativeCloseOptions) =>
    planEdits("relative", output, expected, options),
  ),
);
