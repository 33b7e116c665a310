// Keeps the time that a test spends waiting for a judge off Vitest's default timeout.
//
// Vitest's own timer cannot be paused. So while the timeout is the default, it is negated in the
// worker's configuration: Vitest sets no timer for a test that inherits that, and we run ours.
// A timeout that the user sets, at any level, overrides it and stays Vitest's to enforce.
import { type RunnerTestCase, vi } from "vitest";
import { AbortController } from "../../core/natives.js";
import type { Attempt } from "./attempt.js";
import { Deadline } from "./deadline.js";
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

export async function withinDefaultTimeout(attempt: Attempt, body: () => unknown): Promise<void> {
  const { task } = attempt;
  if (task.timeout < 0) limits.set(task, (task.timeout = -task.timeout));
  const limitMs = limits.get(task);
  if (limitMs === undefined) return void (await body());

  // The test's signal must abort on our timeout as it would on Vitest's.
  const context = task.context as { signal: AbortSignal };
  const { signal } = context;
  const controller = new AbortController();
  signal.addEventListener("abort", () => controller.abort(signal.reason), { once: true });
  context.signal = controller.signal;
  const aborted = new Promise((resolve) => controller.signal.addEventListener("abort", resolve));

  const deadline = new Deadline(limitMs, () => controller.abort(timeoutError(limitMs)));
  attempt.deadline = deadline;
  deadline.resume();
  try {
    await Promise.race([body(), aborted]);
  } finally {
    deadline.pause();
    context.signal = signal;
  }
  controller.signal.throwIfAborted();
}
