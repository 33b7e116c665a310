// `adjudge/langsmith`: the API of `langsmith/vitest`, mapped onto `adjudge/vitest`.
import { logOutputs } from "../../runners/vitest/index.js";
import { describe } from "./describe.js";
import { logFeedback, wrapEvaluator } from "./evaluators.js";
import { expect } from "./expect.js";
import { test } from "./test.js";

// Keeps the matchers' types in the published declarations.
export type {} from "../../runners/vitest/index.js";
export type * from "./types.js";
export { describe, expect, test as it, logFeedback, logOutputs, test, wrapEvaluator };

const api = { describe, expect, it: test, logFeedback, logOutputs, test, wrapEvaluator };

/** Gives this same API, which is always bound to the project's own Vitest. */
export const wrapVitest: (vitest: object) => typeof api = () => api;
