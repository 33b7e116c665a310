// Captured at import, so that a test's fake timers and stubbed `fetch` never reach the judge.

export const fetch = globalThis.fetch?.bind(globalThis);
export const setTimeout = globalThis.setTimeout.bind(globalThis);
export const clearTimeout = globalThis.clearTimeout.bind(globalThis);
export const AbortController = globalThis.AbortController;

/** A timer of more than this fires at once. */
export const LONGEST_TIMER_MS = 2 ** 31 - 1;

const now = performance.now.bind(performance);
const { timeOrigin } = performance;

export const clock = {
  now,
  /** As `Date.now`, but it never runs backwards. */
  sinceEpoch: (): number => timeOrigin + now(),
};

/** Browsers hold nested timers back by 4 ms, and by far more in a background tab. */
function afterMessage(callback: () => void): void {
  const { port1, port2 } = new MessageChannel();
  port1.onmessage = (): void => {
    port1.close();
    callback();
  };
  port2.postMessage(null);
}

const soon: (callback: () => void) => unknown =
  globalThis.setImmediate ?? ("MessageChannel" in globalThis ? afterMessage : setTimeout);

/** Resolves on a later turn of the event loop. That costs no timer's millisecond. */
export function nextTurn(): Promise<void> {
  return new Promise((resolve) => soon(resolve));
}

/** Resolves after `ms`, or as soon as `signal` aborts. */
export function sleep(ms: number, signal?: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    if (signal?.aborted) return resolve();
    const wake = (): void => {
      clearTimeout(timer);
      signal?.removeEventListener("abort", wake);
      resolve();
    };
    const timer = setTimeout(wake, ms);
    signal?.addEventListener("abort", wake);
  });
}

/** For the wasm bindings, which resume Rust's futures with it. Jest's fake timers stop the real one. */
export function queueMicrotask(callback: () => void): void {
  void Promise.resolve().then(callback);
}
