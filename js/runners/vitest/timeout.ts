// Keeps the time that a test spends waiting for a judge off Vitest's default timeout, and gives an
// eval a longer default.
//
// Vitest's own timer cannot be paused, and it fixes a test's timeout when the test is declared. So
// while tests are declared, the default is swapped for a value that sets no timer, and a test that
// inherits it gets the default back, under a timer of ours. Our own `test` does the same with a
// timeout that the user set, which then leaves out only the time spent in line for a judge.
import { type RunnerTestCase, vi } from "vitest";
import { AbortController } from "../../host/natives.js";
import { shared } from "../../host/shared.js";
import { atUsersLine, callSite } from "../../host/stack.js";
import type { Attempt } from "./attempt.js";
import { NO_TIMER, provided, replaceSignal, showTimeout, workerConfig } from "./internals.js";
import { USERS_TIMEOUT } from "./users-timeout.js";

/** An agent may call its model dozens of times. */
const EVAL_MS = 300_000;

/** A timeout that the user set, and where the test was declared. */
interface Given {
  limitMs: number;
  site: Error;
}

const ours = shared("vitest.timeouts", () => new WeakMap<RunnerTestCase, Given | undefined>());
/** Set while our own `test` is declaring one. */
const declaring = shared("vitest.declaring", (): { given?: Given; evalMs?: number } => ({}));

const defaultMs = (): number => (workerConfig()?.browser.name ? 15_000 : 5000);

/** The timeout in the config or on the command line, if the user set one. */
function configuredMs(): number | undefined {
  const ms = workerConfig()?.testTimeout;
  const isDefault = Object.is(ms, NO_TIMER) || (ms === defaultMs() && !provided(USERS_TIMEOUT));
  return isDefault ? undefined : ms;
}

/** Takes over the default timeout of the tests declared from now on. Returns what ends that. */
export function takeOverDefaultTimeout(): () => void {
  const config = workerConfig();
  // A custom runner may never call `withinTimeout`.
  if (config?.testTimeout !== defaultMs() || configuredMs() || config.runner) return () => {};
  vi.setConfig({ testTimeout: NO_TIMER });
  return () => {
    if (Object.is(config.testTimeout, NO_TIMER)) vi.setConfig({ testTimeout: defaultMs() });
  };
}

/** Calls `declare` with the timeout to give Vitest in place of `given`, if there is one. */
export function takingOverTimeout(
  given: unknown,
  isEval: boolean,
  declare: (timeout?: number) => void,
): void {
  const config = workerConfig();
  const limitMs = given ?? configuredMs();
  const isLimit = typeof limitMs === "number" && limitMs > 0 && limitMs < 2 ** 31;
  const release = takeOverDefaultTimeout();
  declaring.given = isLimit && config && !config.runner ? { limitMs, site: callSite() } : undefined;
  declaring.evalMs = isEval && limitMs === undefined ? EVAL_MS : undefined;
  try {
    declare(config?.runner ? declaring.evalMs : declaring.given && NO_TIMER);
  } finally {
    declaring.given = declaring.evalMs = undefined;
    release();
  }
}

export function adoptTimeout(task: RunnerTestCase): void {
  if (!Object.is(task.timeout, NO_TIMER)) return;
  showTimeout(task, declaring.given?.limitMs ?? declaring.evalMs ?? defaultMs());
  ours.set(task, declaring.given);
}

export function hasOurTimeout(task: RunnerTestCase): boolean {
  return ours.has(task);
}

function timeoutError(limitMs: number, given?: Given): unknown {
  const error = new Error(
    `Test timed out in ${limitMs}ms, not counting time spent ${given ? "in line" : "waiting"} for a judge.\n` +
      'For a longer test, pass a timeout as its last argument or set "testTimeout".',
  );
  return given ? atUsersLine(error, given.site) : error;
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

export function withinTimeout<T>(attempt: Attempt, body: () => Promise<T>): Promise<T> {
  const { task } = attempt;
  if (!ours.has(task)) return body();
  const [limitMs, given] = [task.timeout, ours.get(task)];

  return withOwnSignal(task, async (controller) => {
    const aborted = new Promise((resolve) => controller.signal.addEventListener("abort", resolve));
    const expire = (): void => controller.abort(timeoutError(limitMs, given));
    const work = (): Promise<unknown> => Promise.race([body(), aborted]);
    const returned = await attempt.within(limitMs, expire, work, Boolean(given));
    controller.signal.throwIfAborted();
    return returned as T;
  });
}
