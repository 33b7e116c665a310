// `adjudge/playwright`: Playwright's own exports, with our `test` and `expect`.
import "./wiring/playwright-adapter.js";

export * from "@playwright/test";
export type { Finding, JudgeConfig, Verdict } from "../host/wasm/core.js";
export { configure } from "../assert/config.js";
export { AdjudgeError } from "../host/error.js";
export type { Clock } from "../host/host.js";
export { defineJudge } from "../assert/define-judge.js";
export { check } from "../assert/standalone.js";
export { logUsage, type UsageOptions } from "../calls/log-usage.js";
export { recordedFetch, type RecordedFetchOptions } from "../calls/recorded-fetch.js";
export { expect, mergeExpects } from "../runners/playwright/expect.js";
export {
  type LLMAssertFixture,
  type LLMAssertOptions,
  test,
} from "../runners/playwright/fixtures.js";
export {
  calculateCostUsd,
  JudgeClient,
  type JudgeEvaluator,
} from "../runners/playwright/judge-client.js";
export type { SettleOptions } from "../runners/playwright/locator.js";
export { preflightCheck, type PreflightCheckConfig } from "./playwright-preflight.js";
export type * from "../runners/playwright/types.js";
