// The end of a worker, where the assertions that no test waited for fail the run: those of an
// `afterAll`, a `describe` body, or whatever a test left running.
import { settleLeftovers } from "../../assert/leftovers.js";
import { Pending } from "../../assert/pending.js";
import type { TestScope } from "../../assert/scope.js";
import { shared } from "../../host/shared.js";
import type { LLMAssertOptions } from "./attempt.js";
import { beforeWorkerExit, workersProject } from "./internals.js";
import { readLocator } from "./locator.js";
import { requireNamedJudge } from "./no-project.js";
import { count } from "./outcomes.js";

const pending = shared("playwright.outside", () => new Pending());

/** Those of this worker's test files that adjudge has seen a test of. */
export const testFiles = shared("playwright.files", () => new Set<string>());

const watch = <T>(assertion: Promise<T>): Promise<T> => pending.watch(assertion);

const projectsUse = (): Partial<LLMAssertOptions> => workersProject()?.use ?? {};

export const outsideTests: TestScope = {
  watch,
  track: watch,
  get configs() {
    return [projectsUse().judgeConfig ?? {}];
  },
  admit: (matcher, configs) => workersProject() ?? requireNamedJudge(matcher, configs),
  ready: (call) => readLocator(call, [projectsUse().settle]),
  count: (tally) => count(tally),
};

async function settle(ownTimers: number): Promise<unknown[]> {
  // Playwright has stopped reporting these by now.
  const unhandled: unknown[] = [];
  process.on("unhandledRejection", (error) => unhandled.push(error));
  return [...(await settleLeftovers([...testFiles], true, ownTimers)), ...unhandled];
}

export function hookIntoWorkerEnd(): void {
  shared("playwright.worker-end", () => {
    beforeWorkerExit(settle);
    return true;
  });
}
