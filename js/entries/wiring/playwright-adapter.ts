import { register } from "../../assert/scope.js";
import { playwrightAdapter } from "../../runners/playwright/attempt.js";
import { isPlaywrightCommand, isPlaywrightWorker } from "../../runners/detect.js";
import { onConfig } from "../../runners/playwright/internals.js";
import { countTheRun } from "../../runners/playwright/outcomes.js";
import { keepKeysOutOfJson } from "../../runners/playwright/secrets.js";
import { hookIntoWorkerEnd } from "../../runners/playwright/worker-end.js";

register(playwrightAdapter);
if (isPlaywrightWorker()) hookIntoWorkerEnd();
else if (isPlaywrightCommand()) {
  countTheRun();
  onConfig(keepKeysOutOfJson);
}
