// For `setupFiles`: gives tests declared with Vitest's own `test` all that adjudge's `test` has.
import { addMatchers } from "./assertions.js";
import { prepareSuite } from "./hooks.js";

// Keeps the matchers' types in the published declarations.
export type {} from "./assertions.js";

addMatchers();
prepareSuite();
