import { register } from "../../assert/scope.js";
import { vitestAdapter } from "../../runners/vitest/attempt.js";
import { hookIntoFileEnd } from "../../runners/vitest/file-end.js";
import { workersTestRunner } from "../../runners/vitest/internals.js";

register(vitestAdapter);
hookIntoFileEnd(workersTestRunner());
