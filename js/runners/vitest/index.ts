import { type ExpectStatic, expect as vitestExpect } from "vitest";
import { addMatchers } from "./assertions.js";
import { speaking } from "./dialect.js";

export * from "vitest";
export {
  AdjudgeError,
  check,
  configure,
  defineJudge,
  editDistance,
  similarity,
} from "../../index.js";
export type { Finding, JudgeConfig, MatcherOptions, Verdict } from "../../index.js";
export { type DatasetOptions, loadDataset } from "../../datasets/index.js";
// Keeps the matchers' types in the published declarations.
export type {} from "./assertions.js";
export { asEvaluator } from "../../evals/as-evaluator.js";
export { wrapEvaluator } from "../../evals/evaluator.js";
export { logFeedback, logOutputs } from "../../evals/log.js";
export type * from "../../evals/types.js";
export { describe, describe as suite } from "./describe.js";
export { test as it, test } from "./test.js";
export type {
  EvalParams,
  EvalParams as LangSmithJestlikeWrapperParams,
  SuiteConfig,
} from "./types.js";

/** Vitest's `expect`. Its thresholds mean the same inside a test of `adjudge/langsmith`. */
export const expect: ExpectStatic = speaking(vitestExpect, (_, args) => args);

addMatchers();
