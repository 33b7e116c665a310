// `adjudge`
import "./wiring/surrounding-runner.js";

export type {
  Citation,
  Code as ErrorCode,
  Finding,
  JudgeConfig,
  ModelProgress,
  Outcome,
  Verdict,
} from "../host/wasm/core.js";
export { configure } from "../assert/config.js";
export { editDistance, type EditDistanceOptions, similarity } from "../assert/distance.js";
export { AdjudgeError, AssertionError } from "../host/error.js";
export type { MatcherOptions } from "../assert/matcher.js";
export { type Assertions, check, expect } from "../assert/standalone.js";
export { type DefinedJudge, defineJudge, type JudgeDefinition } from "../assert/define-judge.js";
export type { CustomMatchers, JudgeMatcher, Matchers } from "../assert/table.js";
export { matchers } from "../assert/extend.js";
export { recordedFetch, type RecordedFetchOptions } from "../calls/recorded-fetch.js";
