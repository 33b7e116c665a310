// The dialect of `langsmith/vitest`, where a `threshold` is a greatest distance.
import { type ExpectStatic, expect as vitestExpect } from "vitest";
import { AdjudgeError } from "../../core/error.js";
import { speaking } from "../../runners/vitest/dialect.js";
import { takingOneObject } from "./evaluators.js";

declare module "../../matchers/to-be-relative-close-to.js" {
  interface RelativeCloseOptions {
    algorithm?: "levenshtein";
  }
}

declare module "../../matchers/to-be-absolute-close-to.js" {
  interface AbsoluteCloseOptions {
    algorithm?: "levenshtein";
  }
}

const DEFAULT_DISTANCES = new Map([
  ["toBeRelativeCloseTo", 0.1],
  ["toBeAbsoluteCloseTo", 3],
  ["toBeSemanticCloseTo", 0.2],
]);

export function translate(name: string, args: unknown[]): unknown[] {
  const [first, options = {}] = args;
  if (name === "evaluatedBy") return [takingOneObject(first), ...args.slice(1)];
  const usual = DEFAULT_DISTANCES.get(name);
  if (usual === undefined || typeof options !== "object") return args;
  const { threshold, ...rest } = { ...options } as Record<string, unknown>;
  if (name !== "toBeSemanticCloseTo") {
    if ((rest.algorithm ?? "levenshtein") !== "levenshtein") {
      throw new AdjudgeError(
        "invalid_argument",
        `${name}: \`algorithm\` can only be "levenshtein".`,
      );
    }
    delete rest.algorithm;
  }
  // Given beside one of these, `threshold` is refused as a second spelling.
  if ((rest.minSimilarity ?? rest.maxDistance) !== undefined)
    return [first, { threshold, ...rest }];
  return [first, { ...rest, maxDistance: threshold ?? usual }];
}

/**
 * Vitest's `expect`, with every matcher. For `toBeRelativeCloseTo`, `toBeAbsoluteCloseTo` and
 * `toBeSemanticCloseTo`, `threshold` is the greatest distance: by default 0.1, 3 and 0.2.
 */
export const expect: ExpectStatic = speaking(vitestExpect, translate);
