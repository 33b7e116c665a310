// `adjudge/vitest`
import "./wiring/vitest-evals.js";
import type { ExpectStatic } from "vitest";
import { expectIn } from "../runners/vitest/assertions.js";

export * from "vitest";
export { configure } from "../assert/config.js";
export { defineJudge } from "../assert/define-judge.js";
export { editDistance, similarity } from "../assert/distance.js";
export { check } from "../assert/standalone.js";
export { logUsage, type UsageOptions } from "../calls/log-usage.js";
export { recordedFetch, type RecordedFetchOptions } from "../calls/recorded-fetch.js";
export { AdjudgeError } from "../host/error.js";
export type { Finding, JudgeConfig, MatcherOptions, Verdict } from "./index.js";
export type { DatasetOptions } from "../evals/datasets/index.js";
export { loadDataset } from "../runners/vitest/datasets.js";
// Keeps the matchers' types in the published declarations.
export type {} from "../runners/vitest/assertions.js";
export { asEvaluator } from "../evals/as-evaluator.js";
export { wrapEvaluator } from "../evals/evaluator.js";
export { logFeedback, logOutputs } from "../evals/log.js";
export type * from "../evals/types.js";
export { describe, describe as suite } from "../runners/vitest/describe.js";
export { test as it, test } from "../runners/vitest/test.js";
export type {
  EvalParams,
  EvalParams as LangSmithJestlikeWrapperParams,
  SuiteConfig,
} from "../runners/vitest/types.js";

/** Vitest's `expect`. Its thresholds mean the same inside a test of `adjudge/langsmith`. */
export const expect: ExpectStatic = expectIn({});
