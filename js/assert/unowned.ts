// Assertions made outside any test that an adapter knows: in node:test or a plain script.
// One that nobody awaits must not pass silently, so the run fails if it ends first.
import { deno } from "../host/deno.js";
import { nextTurn } from "../host/natives.js";
import { shared } from "../host/shared.js";
import { atUsersLine, callSite } from "../host/stack.js";
import { warn } from "../host/warn.js";
import { Watched } from "./pending.js";
import type { TestScope } from "./scope.js";

/** For each assertion under way, what makes an error that says where it was made. */
const unfinished = shared("unowned", () => {
  if (deno) addEventListener("unload", failDeno);
  return new Set<() => Error>();
});

function failDeno(): void {
  for (const error of unfinished) throw error();
}

function failNode(): void {
  for (const error of unfinished) warn(`adjudge: ${error().stack}`);
  process.exitCode ||= 1;
}

/** A runner may end the process while the judge is still being asked. */
function failOnExitBefore(assertion: Promise<unknown>, matcher: string): void {
  const node = deno ? undefined : globalThis.process;
  const site = callSite();
  const problem = `The run ended before ${matcher} had a verdict. Is an \`await\` missing?`;
  const error = (): Error => atUsersLine(new Error(problem), site);
  if (unfinished.size === 0) node?.on?.("exit", failNode);
  unfinished.add(error);
  const finish = (): void => {
    unfinished.delete(error);
    if (unfinished.size === 0) node?.off?.("exit", failNode);
  };
  assertion.then(finish, finish);
}

/** Gives the promise to hand to the user in place of `assertion`. */
export function watchUnowned<T>(assertion: Promise<T>, matcher = "an assertion"): Promise<T> {
  failOnExitBefore(assertion, matcher);
  // A fresh promise, since one that has a handler of ours is never reported as unhandled.
  return assertion.then();
}

function requireAwait<T>(assertion: Promise<T>): Promise<T> {
  const [watched, site] = [new Watched(assertion), callSite()];
  void nextTurn().then(() => {
    if (watched.seen) return;
    const problem =
      "An assertion was not awaited. Await it, or import adjudge at the top of the file.";
    throw atUsersLine(new Error(problem), site);
  });
  return watched;
}

/** For a test whose adapter is still loading. Its runner may end it unseen, so nothing may wait. */
export const unreadyTest: TestScope = { watch: requireAwait, track: requireAwait };
