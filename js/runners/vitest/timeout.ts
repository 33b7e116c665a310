// Keeps the time that a test spends waiting for a judge off Vitest's default timeout.
//
// Vitest's own timer cannot be paused. So while the timeout is the default, it is negated in the
// worker's configuration: Vitest sets no timer for a test that inherits that, and we run ours.
// A timeout that the user sets, at any level, overrides it and stays Vitest's to enforce.
import { type RunnerTestCase, vi } from "vitest";
import { AbortController } from "../../core/natives.js";
import type { Attempt } from "./attempt.js";
import { vitestWorker } from "./worker.js";

const limits = new WeakMap<RunnerTestCase, number>();

export function takeOverDefaultTimeout(): void {
  const config = vitestWorker()?.config;
  const defaultMs = config?.browser.name ? 15_000 : 5000;
  // A custom runner may never call `withinDefaultTimeout`.
  if (config?.testTimeout === defaultMs && !config.runner)
    vi.setConfig({ testTimeout: -defaultMs });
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
  const context = task.context as { signal: AbortSignal };
  const { signal } = context;
  const controller = new AbortController();
  const follow = (): void => controller.abort(signal.reason);
  signal.addEventListener("abort", follow);
  context.signal = controller.signal;
  try {
    return await work(controller);
  } finally {
    signal.removeEventListener("abort", follow);
    context.signal = signal;
  }
}

export function withinDefaultTimeout<T>(attempt: Attempt, body: () => Promise<T>): Promise<T> {
  const { task } = attempt;
  if (task.timeout < 0) limits.set(task, (task.timeout = -task.timeout));
  const limitMs = limits.get(task);
  if (limitMs === undefined) return body();

  return withOwnSignal(task, async (controller) => {
    const aborted = new Promise((resolve) => controller.signal.addEventListener("abort", resolve));
    const expire = (): void => controller.abort(timeoutError(limitMs));
    const returned = await attempt.within(limitMs, expire, () => Promise.race([body(), aborted]));
    controller.signal.throwIfAborted();
    return returned as T;
  });
}
