// Vitest's own `describe` takes any options, and would drop those of evals without a word.
import type * as Vitest from "vitest";
import { AdjudgeError } from "../../host/error.js";
import { shared } from "../../host/shared.js";
import { type Declared, declared } from "./declarations.js";
import { hookIntoDeclaring } from "./internals.js";

const CHECKS = ["evaluators", "minScores", "maxScores", "repetitions", "minPassRate"];

const state = shared("vitest.lostOptions", () => ({ isHooked: false }));

function isDeclared(suite: Vitest.RunnerTask | undefined, name: string, value: unknown): boolean {
  if (!suite) return false;
  return declared.get(suite)?.[name] === value || isDeclared(suite.suite, name, value);
}

export function refuseLostOptions(TestRunner: typeof Vitest.TestRunner | undefined): void {
  if (state.isHooked || !TestRunner) return;
  state.isHooked = true;
  hookIntoDeclaring(TestRunner, () => {
    const { suite, options } = TestRunner.getCurrentSuite();
    const given = (options ?? {}) as Declared;
    const lost = CHECKS.find(
      (name) => given[name] !== undefined && !isDeclared(suite, name, given[name]),
    );
    if (lost === undefined) return;
    throw new AdjudgeError(
      "invalid_argument",
      `Vitest's own \`describe\` ignores \`${lost}\`. Import \`describe\` and \`test\` from "adjudge/vitest".`,
    );
  });
}
