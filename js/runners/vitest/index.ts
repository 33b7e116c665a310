import { addMatchers } from "./assertions.js";

export * from "vitest";
export { AdjudgeError, check, configure, editDistance, similarity } from "../../index.js";
export type { Finding, JudgeConfig, MatcherOptions, Verdict } from "../../index.js";
// Keeps the matchers' types in the published declarations.
export type {} from "./assertions.js";
export { test as it, test } from "./test.js";

addMatchers();
