// Charges a forgotten `await` to its own Deno test. Deno runs a file's tests one at a time.
import { Pending } from "../assert/pending.js";
import { processScope } from "../assert/process-scope.js";
import type { Adapter, TestScope } from "../assert/scope.js";
import { deno } from "../host/deno.js";

let running: (TestScope & { pending: Pending }) | undefined;

function start(): void {
  const pending = new Pending();
  const watch = <T>(assertion: Promise<T>): Promise<T> => pending.watch(assertion);
  running = { ...processScope, pending, watch, track: watch };
}

/** Outside `deno test`, these hooks never run. */
export function hookIntoDeno(): void {
  deno?.test?.beforeEach?.(start);
  deno?.test?.afterEach?.(() => running?.pending.settle().finally(() => (running = undefined)));
}

export const denoAdapter: Adapter = { runner: "deno", currentTest: () => running };
