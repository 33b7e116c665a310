import { readFileSync } from "node:fs";
import { join } from "node:path";
import { ESLint } from "eslint";
import typescript from "typescript-eslint";
import { expect, test } from "vitest";
import { checkout } from "../support/project.ts";

const eslint = new ESLint({ cwd: checkout, overrideConfig: typescript.configs.disableTypeChecked });

test.each([
  ["host/a.ts", 'import "../assert/run.js";', true],
  ["host/models/a.ts", 'export type { A } from "../../record/store.js";', true],
  ["assert/a.ts", 'void import("../runners/jest.js");', true],
  ["evals/a.ts", 'import "vitest";', true],
  ["runners/vitest/a.ts", 'import "../playwright/attempt.js";', true],
  ["runners/playwright/a.ts", 'import "../../entries/index.js";', true],
  ["apps/cli/a.ts", 'import "../../entries/run.js";', true],
  ["evals/a.ts", 'import "../record/store.js";', false],
  ["runners/vitest/a.ts", 'import "vitest";', false],
])("ESLint on js/%s with `%s` refuses: %s", async (file, code, isRefused) => {
  const [{ messages }] = await eslint.lintText(code, { filePath: join(checkout, "js", file) });
  expect(messages.map(({ ruleId }) => ruleId)).toEqual(isRefused ? ["no-restricted-syntax"] : []);
});

test.each(["config.rs", "host.rs", "host/inference.rs", "input.rs"])(
  "src/%s uses no feature",
  (file) => {
    const used = readFileSync(join(checkout, "src", file), "utf8").match(/crate::\S+/g) ?? [];
    expect(used.filter((path) => !/^crate::(config|host|input)\b/.test(path))).toEqual([]);
  },
);
