import { register } from "../../assert/scope.js";
import { vitestAdapter } from "../../runners/vitest/attempt.js";

register(vitestAdapter);
