// Where no project's `use` is known: in Playwright's main process, which runs each test file's top
// level and `describe` bodies to list the tests, and in the configuration file.
import { processScope } from "../../assert/process-scope.js";
import type { TestScope } from "../../assert/scope.js";
import { watchUnowned } from "../../assert/unowned.js";
import { AdjudgeError } from "../../host/error.js";
import type { JudgeConfig } from "../../host/wasm/core.js";
import { isLoadingTestFile } from "./internals.js";
import { readLocator } from "./locator.js";

export function requireNamedJudge(matcher: string, configs: (JudgeConfig | undefined)[]): void {
  if (configs.some((each) => each?.judge || each?.openaiBaseUrl || each?.anthropicBaseUrl)) return;
  throw new AdjudgeError(
    "invalid_argument",
    `${matcher} was called where Playwright has no project, so \`use.judgeConfig\` is unknown ` +
      "and nothing was judged. Move it into a test, a hook or a setup project, or give " +
      "`configure()` a `judge`, `openaiBaseUrl` or `anthropicBaseUrl`.",
  );
}

function watch<T>(assertion: Promise<T>): Promise<T> {
  if (!isLoadingTestFile()) return watchUnowned(assertion);
  // The worker that runs this file makes the assertion again, and reports it.
  assertion.catch(() => {});
  return assertion;
}

export const noProject: TestScope = {
  ...processScope,
  watch,
  track: watch,
  ready: readLocator,
  admit: requireNamedJudge,
};
