// The end of a worker, where the assertions that no test waited for fail the run: those of an
// `afterAll`, a `describe` body, or whatever a test left running.
import type { AsyncLocalStorage } from "node:async_hooks";
import type { TestInfo } from "@playwright/test";
import { followActivity } from "../../assert/activity.js";
import { settleLeftovers } from "../../assert/leftovers.js";
import { Pending } from "../../assert/pending.js";
import { Privacy } from "../../assert/privacy.js";
import { processScope } from "../../assert/process-scope.js";
import type { Call, TestScope, Witness } from "../../assert/scope.js";
import { shared } from "../../host/shared.js";
import type { LLMAssertOptions } from "./attempt.js";
import { aroundBodies, beforeWorkerExit, divertUnhandled, workersProject } from "./internals.js";
import { readLocator } from "./locator.js";
import { requireNamedJudge } from "./no-project.js";
import { count } from "./outcomes.js";

const pending = shared("playwright.outside", () => new Pending());

/** Those of this worker's test files that adjudge has seen a test of. */
export const testFiles = shared("playwright.files", () => new Set<string>());

const watch = <T>(assertion: Promise<T>): Promise<T> => pending.watch(assertion);

const state = shared("playwright.strays", () => ({
  /** The test whose body or hook began the code that is running. */
  origin: undefined as AsyncLocalStorage<TestInfo> | undefined,
  /** What the assertions that belong to no test have failed with. */
  messages: new Set<string>(),
  unhandled: new Set<unknown>(),
}));

/** The test that began the calling code, if that is not the one that is `running`. */
export function endedTest(running: TestInfo | undefined): TestInfo | undefined {
  const origin = state.origin?.getStore();
  return origin === running ? undefined : origin;
}

const messageOf = (error: unknown): string => String((error as Error | null)?.message ?? error);

/** Playwright throws an error of its own for a failed matcher, so only the text is the same. */
function takeIfStray(error: unknown): boolean {
  const text = messageOf(error);
  const isStray = [...state.messages].some((message) => message && text.includes(message));
  if (isStray) state.unhandled.add(error);
  return isStray;
}

function witness(): Witness {
  const inner = processScope.log.witness();
  return {
    asked() {},
    answered(evaluation) {
      inner.answered(evaluation);
      if (!evaluation.verdict.pass) state.messages.add(evaluation.message);
    },
    failed: (error) => state.messages.add(messageOf(error)),
  };
}

/** For an assertion that no running test made. `layers` are those of the ended test that did. */
export class OutsideTests implements TestScope {
  readonly watch = watch;
  readonly track = watch;
  readonly log = { witness };
  readonly adaptHost = processScope.adaptHost;
  readonly count: TestScope["count"] = (tally) => count(tally);
  readonly admit: TestScope["admit"];
  readonly #layers: Partial<LLMAssertOptions>[];

  constructor(layers?: Partial<LLMAssertOptions>[]) {
    const project = workersProject();
    this.#layers = layers ?? (project ? [project.use] : []);
    if (this.#layers.length === 0) this.admit = requireNamedJudge;
  }

  get configs(): TestScope["configs"] {
    return this.#layers.flatMap(({ judgeConfig }) => judgeConfig ?? []);
  }

  ready(call: Call): Promise<Call> | undefined {
    const settle = this.#layers.map((layer) => layer.settle);
    return readLocator(call, settle);
  }
}

async function settle(): Promise<unknown[]> {
  // Playwright has stopped reporting these by now.
  process.on("unhandledRejection", (error) => state.unhandled.add(error));
  const forgotten = await settleLeftovers(() => [...testFiles], true);
  Privacy.releaseAll();
  return [...forgotten, ...state.unhandled];
}

export function hookIntoWorkerEnd(): void {
  shared("playwright.worker-end", () => {
    const hooks = process.getBuiltinModule("node:async_hooks");
    const origin = (state.origin = new hooks.AsyncLocalStorage<TestInfo>());
    aroundBodies((info, body) => origin.run(info, body));
    divertUnhandled(takeIfStray);
    followActivity();
    beforeWorkerExit(settle);
    return true;
  });
}
