export type {
  Citation,
  Code as ErrorCode,
  Finding,
  JudgeConfig,
  ModelProgress,
  Outcome,
  Verdict,
} from "#wasm/core";
export { configure } from "./core/config.js";
export { editDistance, type EditDistanceOptions, similarity } from "./core/distance.js";
export { AdjudgeError, AssertionError } from "./core/error.js";
export type { MatcherOptions } from "./core/matcher.js";
export { type Assertions, check, expect } from "./runners/standalone.js";
export { type DefinedJudge, defineJudge, type JudgeDefinition } from "./runners/define-judge.js";
export type { CustomMatchers, JudgeMatcher, Matchers } from "./runners/table.js";
export { matchers } from "./runners/extend.js";
