import type { Host, JudgeConfig } from "#wasm/core";
import { isAllowed } from "./deno.js";
import { readEnv } from "./env.js";
import { describeError } from "./error.js";
import { type Fetch, post } from "./http.js";
import { clock, sleep } from "./natives.js";

export interface HostOptions {
  fetch?: Fetch;
  onProgress?: JudgeConfig["onProgress"];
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
export function createHost({ fetch, onProgress, signal, callback }: HostOptions = {}): Host {
  return {
    clock,
    signal,
    env: readEnv,
    mayReadEnv: (name) => isAllowed("env", name),
    sleep: (ms) => sleep(ms, signal),
    fetch: (request) => described(() => post(request, fetch, signal)),
    infer: (request, modelsDir) =>
      described(async () =>
        (await import("#offline")).infer(request, { modelsDir, signal, onProgress }),
      ),
    callBack: (argument) => described(() => callback?.(argument as never)),
  };
}
