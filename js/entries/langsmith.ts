// `adjudge/langsmith`: the API of `langsmith/vitest`, mapped onto `adjudge/vitest`.
import "./wiring/vitest-evals.js";
import { logOutputs } from "../evals/log.js";
import { allowBothMeanings } from "../runners/vitest/dialect.js";
import { describe } from "../runners/vitest/langsmith/describe.js";
import { logFeedback, wrapEvaluator } from "../runners/vitest/langsmith/evaluators.js";
import { expect } from "../runners/vitest/langsmith/expect.js";
import { test } from "../runners/vitest/langsmith/test.js";

// Keeps the matchers' types in the published declarations.
export type {} from "./vitest.js";
export type * from "../runners/vitest/langsmith/types.js";
export { logUsage, type UsageOptions } from "../calls/log-usage.js";
export { recordedFetch, type RecordedFetchOptions } from "../calls/recorded-fetch.js";
export { describe, expect, test as it, logFeedback, logOutputs, test, wrapEvaluator };

allowBothMeanings();

const api = { describe, expect, it: test, logFeedback, logOutputs, test, wrapEvaluator };

/** Gives this same API, which is always bound to the project's own Vitest. */
export const wrapVitest: (vitest: object) => typeof api = () => api;
