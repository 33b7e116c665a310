// For `setupFiles`: gives tests declared with Vitest's own `test` all that adjudge's `test` has.
import "./wiring/vitest-evals.js";
import { aroundAll } from "vitest";
import { takeOverDefaultTimeout } from "../runners/vitest/timeout.js";
import { prepareSuite } from "../runners/vitest/hooks.js";

// Keeps the matchers' types in the published declarations.
export type {} from "../runners/vitest/assertions.js";

prepareSuite();
const release = takeOverDefaultTimeout();
// By the first hook, all of the file's tests have been declared.
aroundAll((run) => {
  release();
  return run();
}, 0);
