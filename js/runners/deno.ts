// Charges a forgotten `await` to its own Deno test. Deno runs a file's tests one at a time.
import { followActivity } from "../assert/activity.js";
import { settleLeftovers } from "../assert/leftovers.js";
import { Pending, throwAll } from "../assert/pending.js";
import { explainTimeInLine, openTestFile, processScope } from "../assert/process-scope.js";
import type { Adapter, TestScope } from "../assert/scope.js";
import { deno } from "../host/deno.js";

let running: (TestScope & { pending: Pending }) | undefined;

function start(): void {
  const pending = new Pending();
  const watch = <T>(assertion: Promise<T>): Promise<T> => pending.watch(assertion);
  running = { ...processScope, pending, watch, track: watch };
}

async function end(): Promise<void> {
  // Deno tells its hooks nothing, but a test that ends in the middle of an `await` has failed.
  explainTimeInLine(Boolean(running?.pending.isBeingAwaited));
  await running?.pending.settle().finally(() => (running = undefined));
}

/** Outside `deno test`, these hooks never run. */
export function hookIntoDeno(): void {
  deno?.test?.beforeAll?.(() => {
    openTestFile();
    followActivity();
  });
  deno?.test?.beforeEach?.(start);
  deno?.test?.afterEach?.(end);
  deno?.test?.afterAll?.(async () => throwAll(await settleLeftovers(() => [], true)));
}

export const denoAdapter: Adapter = { runner: "deno", currentTest: () => running };
