import type { Host, JudgeConfig } from "./wasm/core.js";
import { Channel } from "./channel.js";
import { deno, isAllowed } from "./deno.js";
import { readEnv } from "./env.js";
import { describeError } from "./error.js";
import { keepNewest, readFile, writeFile } from "./files.js";
import { type Fetch, send } from "./http.js";
import { runnerProcess } from "./runner-process.js";
import { clock, sleep } from "./natives.js";

/** Stands in for real time, in milliseconds. */
export interface Clock {
  now(): number;
  sleep(ms: number): Promise<void>;
}

export interface HostOptions {
  time?: Clock;
  fetch?: Fetch;
  onProgress?: JudgeConfig["onProgress"];
  /** Aborts when the test that asked is stopped. */
  signal?: AbortSignal;
  callback?: (argument: never) => Promise<unknown> | undefined;
  testPattern?: Host["testPattern"];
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

function envValues(names: string[]): string {
  let values = "";
  for (const name of names) {
    const value = readEnv(name);
    if (value) values += `${value}\0`;
  }
  return values;
}

let ledger: Channel | undefined;

function shareLedger(line: string): string {
  // A browser page or a Deno test file keeps its own count, with no file and no permission.
  if (deno || !globalThis.process?.getBuiltinModule) return line;
  ledger ??= new Channel(`spend-${readEnv("ADJUDGE_RUN_ID") || runnerProcess()}`);
  if (line) ledger.send(line);
  return ledger.receive();
}

/** The outside world, as the core sees it during one assertion. */
export function createHost({
  time,
  fetch,
  onProgress,
  signal,
  callback,
  testPattern,
}: HostOptions = {}): Host {
  return {
    signal,
    now: () => (time ? time.now() : clock.timeOrigin + clock.now()),
    env: readEnv,
    envValues,
    mayReadEnv: (name) => isAllowed("env", name),
    uniqueId: () => crypto.getRandomValues(new Uint32Array(2)).join("-"),
    readFile,
    writeFile,
    keepNewest,
    shareLedger,
    sleep: (ms) => (time ? time.sleep(ms) : sleep(ms, signal)),
    fetch: (request) => described(() => send(request, fetch, signal)),
    infer: (request, modelsDir) =>
      described(async () =>
        (await import("#models")).infer(request, { modelsDir, signal, onProgress }),
      ),
    testPattern: (index, json) => testPattern?.(index, json) ?? "there is no such pattern.",
    showSigns: () => {},
    callBack: (argument) => described(() => callback?.(argument as never)),
  };
}

/** For calls that belong to no assertion. */
export const plainHost: Host = createHost();
