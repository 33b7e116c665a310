import { register } from "../../assert/scope.js";
import { playwrightAdapter } from "../../runners/playwright/attempt.js";

register(playwrightAdapter);
