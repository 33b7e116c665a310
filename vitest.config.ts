import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";
import { aliasesFor, define } from "./scripts/build/source.mjs";

export default defineConfig({
  // For the few tests that import a module of js/, where no public call reaches what they test.
  define,
  resolve: { alias: { ...aliasesFor("node"), "#wasm": `${import.meta.dirname}/pkg/wasm` } },
  test: {
    include: ["tests/**/*.test.ts"],
    exclude: ["**/fixtures/**", "tests/released/*/**", "**/node_modules/**"],
    globalSetup: ["tests/support/pack.ts"],
    setupFiles: ["tests/support/no-keys.ts", "tests/support/own-folders.ts"],
    // Many tests wait for a timeout or a slow judge, so one worker more than cores keeps all busy.
    maxWorkers: availableParallelism() + 1,
    testTimeout: 120_000,
    hookTimeout: 300_000,
    // Tests load the build as users do: by Node, not through Vite.
    server: { deps: { external: [/\/pkg\//] } },
  },
});
