import { fileURLToPath } from "node:url";
import type { Plugin } from "vitest/config";

/**
 * Adds the matchers to every test file, as listing `adjudge/vitest/setup` in `setupFiles` does.
 *
 * @example
 * export default defineConfig({ plugins: [adjudge()] });
 */
export function adjudge(): Plugin {
  const setup = fileURLToPath(new URL("./vitest-setup.js", import.meta.url));
  return { name: "adjudge", config: () => ({ test: { setupFiles: [setup] } }) };
}

export default adjudge;
