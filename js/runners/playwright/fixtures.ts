// Playwright's `test` with our options, and no matchers.
import { test as base } from "@playwright/test";
import type { JudgeConfig } from "../../host/wasm/core.js";
import { attemptOf, type LLMAssertOptions } from "./attempt.js";

export type { LLMAssertOptions };

// So that a plain `defineConfig({ use: { judgeConfig } })` compiles, with no type argument.
declare module "@playwright/test" {
  interface PlaywrightTestOptions {
    judgeConfig?: JudgeConfig;
  }
}

export interface LLMAssertFixture {
  /** The judge configuration of this test, with all levels merged. */
  readonly judgeConfig: JudgeConfig;
}

function merged<T extends object>(layers: (T | undefined)[]): T {
  const fields = layers.flatMap((layer) => Object.entries(layer ?? {}));
  return Object.fromEntries(fields.filter(([, value]) => value !== undefined)) as T;
}

/** Playwright's `test`. It settles forgotten assertions and records them for the reporters. */
export const test = base.extend<LLMAssertOptions & { llmAssert: LLMAssertFixture }>({
  // After the declaration above, the types take this for an override, which cannot be an option.
  judgeConfig: [{}, { option: true }] as never,
  settle: [{}, { option: true }],
  llmAssert: [
    async ({ judgeConfig, settle }, use, info) => {
      const attempt = attemptOf(info);
      await attempt.surround({ judgeConfig, settle }, () =>
        use({ judgeConfig: merged(attempt.configs) }),
      );
    },
    // Whatever it waits for has a time limit of its own.
    { auto: true, timeout: 0, box: true },
  ],
});

type Overrides = Parameters<typeof test.use>[0];

const isFields = (value: unknown): boolean => typeof value === "object" && !Array.isArray(value);

// Playwright would replace an outer `test.use`. As a function, an override is handed its value.
const replace = test.use.bind(test);
test.use = (overrides: Overrides): void => {
  const { judgeConfig: config, settle: settling } = overrides as Partial<LLMAssertOptions>;
  const merging: Overrides = { ...overrides };
  if (isFields(config)) {
    merging.judgeConfig = ({ judgeConfig }, use) => use(merged([judgeConfig, config]));
  }
  if (isFields(settling)) merging.settle = ({ settle }, use) => use(merged([settle, settling]));
  replace(merging);
};
