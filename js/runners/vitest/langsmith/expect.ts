// The dialect of `langsmith/vitest`, where a `threshold` is a greatest distance.
import type { ExpectStatic } from "vitest";
import { expectIn } from "../assertions.js";
import type { Dialect } from "../dialect.js";
import { takingOneObject } from "./evaluators.js";

declare module "../../../assert/matchers/to-be-relative-close-to.js" {
  interface RelativeCloseOptions {
    algorithm?: "levenshtein";
  }
}

declare module "../../../assert/matchers/to-be-absolute-close-to.js" {
  interface AbsoluteCloseOptions {
    algorithm?: "levenshtein";
  }
}

export const dialect: Dialect = { langsmith: true, evaluator: takingOneObject };

/**
 * Vitest's `expect`, with every matcher. For `toBeRelativeCloseTo`, `toBeAbsoluteCloseTo` and
 * `toBeSemanticCloseTo`, `threshold` is the greatest distance: by default 0.1, 3 and 0.2.
 */
export const expect: ExpectStatic = expectIn(dialect);
