// Keeps the time that a test spends waiting for a judge off Vitest's default timeout.
//
// Vitest's own timer cannot be paused, and it fixes a test's timeout when the test is declared. So
// while tests are declared, the default is swapped for a value that sets no timer, and a test that
// inherits it gets the default back, under a timer of ours. A timeout that the user sets, at any
// level, stays Vitest's to enforce.
import { type RunnerTestCase, vi } from "vitest";
import { AbortController } from "../../host/natives.js";
import { shared } from "../../host/shared.js";
import type { Attempt } from "./attempt.js";
import { NO_TIMER, replaceSignal, showTimeout, workerConfig } from "./internals.js";

const ours = shared("vitest.timeouts", () => new WeakSet<RunnerTestCase>());

const defaultMs = (): number => (workerConfig()?.browser.name ? 15_000 : 5000);

/** Takes over the default timeout of the tests declared from now on. Returns what ends that. */
export function takeOverDefaultTimeout(): () => void {
  const config = workerConfig();
  // A custom runner may never call `withinDefaultTimeout`.
  if (config?.testTimeout !== defaultMs() || config.runner) return () => {};
  vi.setConfig({ testTimeout: NO_TIMER });
  return () => {
    if (Object.is(config.testTimeout, NO_TIMER)) vi.setConfig({ testTimeout: defaultMs() });
  };
}

export function adoptDefaultTimeout(task: RunnerTestCase): void {
  if (!Object.is(task.timeout, NO_TIMER)) return;
  showTimeout(task, defaultMs());
  ours.add(task);
}

export function hasOurTimeout(task: RunnerTestCase): boolean {
  return ours.has(task);
}

function timeoutError(limitMs: number): Error {
  return new Error(
    `Test timed out in ${limitMs}ms, not counting time spent waiting for a judge.\n` +
      'For a longer test, pass a timeout as its last argument or set "testTimeout".',
  );
}

/** Gives the test, while `work` runs, a signal that we can abort as well as Vitest. */
export async function withOwnSignal<T>(
  task: RunnerTestCase,
  work: (controller: AbortController) => Promise<T>,
): Promise<T> {
  const { signal } = task.context;
  const controller = new AbortController();
  const follow = (): void => controller.abort(signal.reason);
  signal.addEventListener("abort", follow);
  const restore = replaceSignal(task, controller.signal);
  try {
    return await work(controller);
  } finally {
    signal.removeEventListener("abort", follow);
    restore();
  }
}

export function withinDefaultTimeout<T>(attempt: Attempt, body: () => Promise<T>): Promise<T> {
  const { task } = attempt;
  if (!ours.has(task)) return body();
  const limitMs = task.timeout;

  return withOwnSignal(task, async (controller) => {
    const aborted = new Promise((resolve) => controller.signal.addEventListener("abort", resolve));
    const expire = (): void => controller.abort(timeoutError(limitMs));
    const returned = await attempt.within(limitMs, expire, () => Promise.race([body(), aborted]));
    controller.signal.throwIfAborted();
    return returned as T;
  });
}
