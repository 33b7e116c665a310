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
    setupFiles: ["tests/support/no-keys.ts"],
    // The default leaves one core idle, which on two cores is half of them.
    maxWorkers: "100%",
    testTimeout: 120_000,
    hookTimeout: 300_000,
    // Tests load the build as users do: by Node, not through Vite.
    server: { deps: { external: [/\/pkg\//] } },
  },
});
