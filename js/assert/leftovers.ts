// Keeps a file or worker open for what its tests left running, which may still make an assertion,
// as in `rows.forEach(async (row) => expect(await ask(row))...)`.
//
// Node tells only whether any timer or request is active, not whose it is, and a stray interval
// never ends. So the wait is short, and is long only for a file with that very mistake in it.
import { readFile } from "../host/files.js";
import { sleep } from "../host/natives.js";
import { warn } from "../host/warn.js";
import { dropsAsyncCallback } from "./dropped.js";
import * as matchers from "./matchers/index.js";
import { Pending } from "./pending.js";

const POLL_MS = 10;
const BRIEFLY = { ms: 500, resources: /^Timeout$/ };
const AT_LENGTH = {
  ms: 10_000,
  resources: /^(Timeout|TCPSocketWrap|ProcessWrap|ConnectWrap)$|Req/,
};

const ASSERTS = new RegExp(`\\.(evaluatedBy|${Object.keys(matchers).join("|")})\\(`);

export function countActive(resources = BRIEFLY.resources): number {
  const active = globalThis.process?.getActiveResourcesInfo?.() ?? [];
  return active.filter((name) => resources.test(name)).length;
}

function sourceOf(file: string): string {
  try {
    return readFile(file) ?? "";
  } catch {
    // A browser has no files, and no list of active resources either.
    return "";
  }
}

/**
 * Gives the failures that nobody awaited and no test reported. `mayAssert` says that `files` use
 * adjudge, if their text doesn't, and `runnersTimers` how many timers are not to be waited for.
 */
export async function settleLeftovers(
  files: string[],
  mayAssert: boolean,
  runnersTimers = 0,
): Promise<unknown[]> {
  const forgotten = await Pending.settleAll();
  const sources = files.map(sourceOf);
  if (!mayAssert && !sources.some((source) => ASSERTS.test(source))) return forgotten;
  const mistaken = files.find((_, index) => dropsAsyncCallback(sources[index] ?? ""));
  const { ms, resources } = mistaken ? AT_LENGTH : BRIEFLY;
  const isBusy = (): boolean => countActive(resources) > runnersTimers;
  for (let waited = 0; waited < ms && isBusy(); waited += POLL_MS) {
    await sleep(POLL_MS);
    forgotten.push(...(await Pending.settleAll()));
  }
  if (mistaken && isBusy()) {
    warn(
      `adjudge: ${mistaken} has an async callback that no test waits for, as in forEach(async ...), ` +
        `and something was still running after ${ms / 1000} s. An assertion in it may not have ` +
        "run. Use for...of, or await Promise.all(...).",
    );
  }
  return forgotten;
}
