import type { EditCheck } from "../../host/wasm/core.js";
import { planEdits } from "../distance.js";
import { defineSyncMatcher, type MatcherOptions } from "../matcher.js";

export interface AbsoluteCloseOptions
  extends MatcherOptions, Pick<EditCheck, "minSimilarity" | "maxDistance"> {
  /** The most edits that pass. Default: 5. */
  threshold?: number;
}

/**
 * Passes when at most `threshold` edits (default 5) turn the output into `expected`.
 * In `adjudge/langsmith`, the default is 3.
 *
 * @example
 * expect(city).toBeAbsoluteCloseTo("Reykjavík", { threshold: 1 });
 */
export const toBeAbsoluteCloseTo = defineSyncMatcher(
  (output: string, expected: string, options?: AbsoluteCloseOptions) =>
    planEdits("absolute", output, expected, options),
);
