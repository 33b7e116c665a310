// Keeps the time that a Jest test spends in line for a judge off its timeout. Jest's timer cannot
// be paused, so the test gets the longest one there is, and runs under a timer of ours.
import type { AsyncLocalStorage } from "node:async_hooks";
import { isThenable } from "../assert/values.js";
import { AbortController, LONGEST_TIMER_MS } from "../host/natives.js";
import { shared } from "../host/shared.js";
import { Deadline } from "./deadline.js";

type Done = (error?: unknown) => void;
type Body = (this: unknown, done?: Done) => unknown;

/** A test as Jest's runner, jest-circus, holds it. */
export interface JestTest {
  fn?: Body;
  timeout?: number;
  /** Its stack shows where the test was declared. */
  asyncError?: Error;
}

interface Limit {
  deadline: Deadline;
  /** Aborts when the deadline has passed. */
  signal: AbortSignal;
}

/** Follows each test through its awaits. It is made on first use, since any import loads this file. */
function storage(): AsyncLocalStorage<Limit> | undefined {
  const hooks = globalThis.process?.getBuiltinModule?.("node:async_hooks");
  return hooks && shared("jest.limits", () => new hooks.AsyncLocalStorage<Limit>());
}

export const currentLimit = (): Limit | undefined => storage()?.getStore();

function timeoutError({ asyncError }: JestTest, limitMs: number): Error {
  const message =
    `Exceeded timeout of ${limitMs} ms for a test, not counting time spent in line for a judge.\n` +
    "For a longer test, pass a timeout as its last argument or call jest.setTimeout.";
  const stack = asyncError?.stack?.replace(/^.*/, () => `Error: ${message}`);
  return Object.assign(new Error(message), stack && { stack });
}

/** Call it before the body starts, and what it returns after the body has ended. */
export function takeOverTimeout(test: JestTest, defaultMs: number): () => void {
  const { fn: body, timeout } = test;
  const [limitMs, limits] = [timeout || defaultMs, storage()];
  // Jest drives a generator itself, if it can see that it is one.
  if (!limits || !body || body.constructor.name === "GeneratorFunction") return () => {};
  let fail: Done | undefined;
  const controller = new AbortController();
  const deadline = new Deadline(limitMs, () => {
    if (!fail) return;
    fail(timeoutError(test, limitMs));
    controller.abort();
  });
  const run = (context: unknown, ...done: [Done?]): unknown => {
    deadline.resume();
    return limits.run({ deadline, signal: controller.signal }, () => body.apply(context, done));
  };
  const withDone: Body = function (done) {
    fail = done;
    return run(this, done);
  };
  const withResult: Body = function () {
    const result = run(this);
    if (!isThenable(result)) return result;
    return Promise.race([result, new Promise((_, reject) => (fail = reject))]).finally(stop);
  };
  const stop = (): void => {
    fail = undefined;
    deadline.pause();
  };
  Object.assign(test, { fn: body.length > 0 ? withDone : withResult, timeout: LONGEST_TIMER_MS });
  return () => {
    stop();
    Object.assign(test, { fn: body, timeout });
  };
}
