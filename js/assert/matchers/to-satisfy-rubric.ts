import type { RubricCheck } from "../../host/wasm/core.js";
import { defineMatcher, type MatcherOptions } from "../matcher.js";

export type RubricOptions = MatcherOptions & Pick<RubricCheck, "weights" | "examples">;

/**
 * Passes when the output meets every criterion, or with `weights`, enough of them.
 * It needs a hosted or local judge.
 *
 * @example
 * await expect(reply).toSatisfyRubric(["apologises once", "offers a next step"]);
 */
export const toSatisfyRubric = defineMatcher(
  (output: string, criteria: string | readonly string[], options?: RubricOptions) => ({
    check: { kind: "rubric", output, criteria: [criteria].flat() },
    options,
  }),
);
