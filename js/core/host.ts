import type { Host } from "#wasm/core";
import { readEnv } from "./env.js";
import { describeError } from "./error.js";
import { type Fetch, post } from "./http.js";
import { clock, sleep } from "./natives.js";

export interface HostOptions {
  fetch?: Fetch;
  /** Aborts when the test that asked is stopped. */
  signal?: AbortSignal;
  callback?: (argument: never) => Promise<unknown>;
}

/** The core expects a rejection to be a description. */
async function described<T>(work: () => Promise<T> | undefined): Promise<T> {
  try {
    return (await work()) as T;
  } catch (error) {
    // eslint-disable-next-line @typescript-eslint/only-throw-error
    throw describeError(error);
  }
}

/** The outside world, as the core sees it during one assertion. */
export function createHost({ fetch, signal, callback }: HostOptions = {}): Host {
  return {
    clock,
    signal,
    env: readEnv,
    sleep: (ms) => sleep(ms, signal),
    fetch: (request) => described(() => post(request, fetch, signal)),
    infer: (request, modelsDir) =>
      described(async () =>
        (await import("../offline/index.js")).infer(request, { modelsDir, signal }),
      ),
    callBack: (argument) => described(() => callback?.(argument as never)),
  };
}
