// Captured at import, so that a test's fake timers and stubbed `fetch` never reach the judge.

export const fetch = globalThis.fetch?.bind(globalThis);
export const setTimeout = globalThis.setTimeout.bind(globalThis);
export const clearTimeout = globalThis.clearTimeout.bind(globalThis);
export const AbortController = globalThis.AbortController;

export const clock = {
  now: performance.now.bind(performance),
  timeOrigin: performance.timeOrigin,
};

const soon: (callback: () => void) => unknown = globalThis.setImmediate ?? setTimeout;

/** Resolves on a later turn of the event loop. In Node that costs no timer's millisecond. */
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
