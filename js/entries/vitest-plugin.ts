import { fileURLToPath } from "node:url";
import type { Plugin } from "vitest/config";
import { OutageReporter } from "../runners/vitest/run-end.js";
import { hasTimeoutFlag, USERS_TIMEOUT } from "../runners/vitest/users-timeout.js";

/**
 * Adds the matchers to every test file, as listing `adjudge/vitest/setup` in `setupFiles` does, and
 * counts inconclusive checks over the whole run.
 *
 * @example
 * export default defineConfig({ plugins: [adjudge()] });
 */
export function adjudge(): Plugin {
  const setup = fileURLToPath(new URL("./vitest-setup.js", import.meta.url));
  return {
    name: "adjudge",
    config({ test }) {
      const isSet = test?.testTimeout !== undefined || hasTimeoutFlag();
      return { test: { setupFiles: [setup], provide: isSet ? { [USERS_TIMEOUT]: true } : {} } };
    },
    configureVitest: ({ vitest }) => void vitest.config.reporters.push(new OutageReporter()),
  };
}

export default adjudge;
