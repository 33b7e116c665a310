import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["tests/**/*.test.ts"],
    exclude: ["**/fixtures/**", "**/node_modules/**"],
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
