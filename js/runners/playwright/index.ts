// `adjudge/playwright`: Playwright's own exports, with our `test` and `expect`.
export * from "@playwright/test";
export type { Finding, JudgeConfig, Verdict } from "#wasm/core";
export { configure } from "../../core/config.js";
export { AdjudgeError } from "../../core/error.js";
export type { Clock } from "../../core/host.js";
export { defineJudge } from "../define-judge.js";
export { check } from "../standalone.js";
export { expect, mergeExpects } from "./expect.js";
export { type LLMAssertFixture, type LLMAssertOptions, test } from "./fixtures.js";
export { calculateCostUsd, JudgeClient, type JudgeEvaluator } from "./judge-client.js";
export type { SettleOptions } from "./locator.js";
export { preflightCheck, type PreflightCheckConfig } from "./preflight.js";
export type * from "./types.js";
