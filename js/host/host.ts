import type { Host, JudgeConfig } from "./wasm/core.js";
import { Board } from "./board.js";
import { Channel } from "./channel.js";
import { deno, isAllowed } from "./deno.js";
import { readEnv } from "./env.js";
import { describeError } from "./error.js";
import { keepNewest, listFiles, readFile, removeFile, writeFile, writtenMs } from "./files.js";
import { type Fetch, send } from "./http.js";
import { runnerProcess } from "./runner-process.js";
import { clock, sleep } from "./natives.js";

/** The bundler fills it in. */
declare const ADJUDGE_JUDGE_VERSION: string;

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

/** A browser page or a Deno test file keeps to itself, with no file and no permission. */
const isAlone = (): boolean => Boolean(deno) || !globalThis.process?.getBuiltinModule;
const runId = (): string => readEnv("ADJUDGE_RUN_ID") || runnerProcess();

let board: Board | undefined;
const sharedBoard = (): Board | undefined =>
  isAlone() ? undefined : (board ??= new Board("judges-2", runId()));

/** The others' lines, each after a 1 if it is from this run and a 0 if not. */
function posts(topic: string): string {
  const all = sharedBoard()?.read(topic) ?? [];
  return all.map(({ isOfThisRun, line }) => `${Number(isOfThisRun)} ${line}\n`).join("");
}

const numbers = new WeakMap<Fetch, number>();
let lastNumber = 0;

function numberOf(fetch: Fetch | undefined): number {
  if (typeof fetch !== "function") return 0;
  if (!numbers.has(fetch)) numbers.set(fetch, ++lastNumber);
  return numbers.get(fetch) as number;
}

/** One promise for each signal, since a test may have thousands of requests in line. */
const stops = new WeakMap<AbortSignal, Promise<void>>();

function stopped(signal: AbortSignal): Promise<void> {
  const stop =
    stops.get(signal) ??
    new Promise((resolve) => signal.addEventListener("abort", () => resolve(), { once: true }));
  stops.set(signal, stop);
  return stop;
}

let ledger: Channel | undefined;

function shareLedger(line: string): string {
  if (isAlone()) return line;
  ledger ??= new Channel(`spend-${runId()}`);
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
  const check = { began: 0, progress: "" };
  return {
    signal,
    now: () => (time ? time.now() : clock.sinceEpoch()),
    env: readEnv,
    envValues,
    mayReadEnv: (name) => isAllowed("env", name),
    uniqueId: () => crypto.getRandomValues(new Uint32Array(2)).join("-"),
    readFile,
    writeFile,
    writtenMs,
    removeFile,
    listFiles,
    keepNewest,
    shareLedger,
    post: (topic, line) => sharedBoard()?.post(topic, line),
    posts,
    transport: time ? undefined : numberOf(fetch),
    inLine: () => {},
    stopped,
    sleep: (ms) => (time ? time.sleep(ms) : sleep(ms, signal)),
    fetch: (request) => described(() => send(request, fetch, signal)),
    infer: (request, modelsDir) =>
      described(async () => {
        check.began ||= clock.sinceEpoch();
        return (await import("#models")).infer(request, { modelsDir, signal, onProgress, check });
      }),
    judgeVersion: ADJUDGE_JUDGE_VERSION,
    modelChecksums: async (name, modelsDir) => (await import("#models")).checksums(name, modelsDir),
    requireModels: (names, modelsDir) =>
      described(async () => (await import("#models")).requireModels(names, modelsDir)),
    testPattern: (index, json) => testPattern?.(index, json) ?? "there is no such pattern.",
    showProgress: (progress) => void (check.progress = progress),
    showSigns: () => {},
    callBack: (argument) => described(() => callback?.(argument as never)),
  };
}

/** For calls that belong to no assertion. */
export const plainHost: Host = createHost();
