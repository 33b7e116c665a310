// Assertions made where adjudge has no adapter: in Deno, Jest, node:test or a plain script.
// One that nobody awaits must not pass silently, so it is waited for, or the run fails.
import { deno } from "../core/deno.js";
import { shared } from "../core/shared.js";
import { warn } from "../core/warn.js";
import { holdJestFor, hookIntoJest } from "./jest.js";
import { Pending } from "./pending.js";

interface State {
  /** For each assertion under way, an error that says where it was made. */
  unfinished: Set<Error>;
  denoTest?: Pending;
}

const state = shared("unowned", () => {
  const created: State = { unfinished: new Set() };
  // Deno runs a file's tests one at a time. Outside `deno test`, these hooks never run.
  deno?.test?.beforeEach?.(() => void (created.denoTest = new Pending()));
  deno?.test?.afterEach?.(() => created.denoTest?.settle().finally(() => delete created.denoTest));
  if (deno) addEventListener("unload", failDeno);
  return created;
});

hookIntoJest();

function failDeno(): void {
  for (const error of state.unfinished) throw error;
}

function failNode(): void {
  for (const error of state.unfinished) warn(`adjudge: ${error.stack}`);
  process.exitCode ||= 1;
}

/** A runner may end the process while the judge is still being asked. */
function failOnExitBefore(assertion: Promise<unknown>, matcher: string): void {
  const node = deno ? undefined : globalThis.process;
  const error = new Error(
    `The run ended before ${matcher} had a verdict. Is an \`await\` missing?`,
  );
  if (state.unfinished.size === 0) node?.on?.("exit", failNode);
  state.unfinished.add(error);
  const finish = (): void => {
    state.unfinished.delete(error);
    if (state.unfinished.size === 0) node?.off?.("exit", failNode);
  };
  assertion.then(finish, finish);
}

/** Gives the promise to hand to the user in place of `assertion`. */
export function watchUnowned<T>(assertion: Promise<T>, matcher: string): Promise<T> {
  if (!holdJestFor(assertion)) failOnExitBefore(assertion, matcher);
  // A fresh promise, since one that has a handler of ours is never reported as unhandled.
  return state.denoTest?.watch(assertion) ?? assertion.then();
}
