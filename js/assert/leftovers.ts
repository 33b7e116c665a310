// Keeps a file or worker open for what its tests left running, which may still make an assertion,
// as in `rows.forEach(async (row) => expect(await ask(row))...)`.
import { readFile } from "../host/files.js";
import { sleep } from "../host/natives.js";
import { warn } from "../host/warn.js";
import { type Activity, currentActivity, forgetActivity } from "./activity.js";
import { dropsAsyncCallback } from "./dropped.js";
import * as matchers from "./matchers/index.js";
import { Pending } from "./pending.js";

const POLL_MS = 10;
/** Playwright 1.40 kills a worker that takes 30 s to stop. */
const LIMIT_MS = 20_000;
/** Between two steps of work, there may be one that cannot be seen, such as unzipping a reply. */
const GAP_MS = 50;
/** An open connection may be in the middle of a query. */
const IDLE_MS = 500;

const ASSERTS = new RegExp(`\\.(evaluatedBy|${Object.keys(matchers).join("|")})\\(`);

function sourceOf(file: string): string {
  try {
    return readFile(file) ?? "";
  } catch {
    // A module need not be a file.
    return "";
  }
}

function warnOf({ what, place }: Activity, file = "this file"): void {
  warn(
    `adjudge: ${what}${place ? `, started at ${place},` : ""} was still running ` +
      `${LIMIT_MS / 1000} s after the tests of ${file} had ended. An assertion that waits for it ` +
      "was never made. Await it in its test, or stop it in a hook.",
  );
}

/**
 * Gives the failures that nobody awaited and no test reported. `files` lists the test file and
 * then the user's other modules, and `mayAssert` says that they use adjudge, if their text doesn't.
 */
export async function settleLeftovers(
  files: () => string[],
  mayAssert: boolean,
  settle = (): Promise<unknown[]> => Pending.settleAll(),
): Promise<unknown[]> {
  const forgotten = await settle();
  if (currentActivity().length === 0) return forgotten;
  const asserting = files()
    .map(sourceOf)
    .filter((source) => ASSERTS.test(source));
  const isSuspect = asserting.some(dropsAsyncCallback);
  for (let [waited, quiet] = [0, 0]; mayAssert || asserting.length > 0; waited += POLL_MS) {
    const all = currentActivity();
    const work = all.find(({ mayIdle }) => isSuspect || !mayIdle);
    quiet = work ? 0 : quiet + POLL_MS;
    if (quiet > (all.length > 0 ? IDLE_MS : GAP_MS)) break;
    if (work && waited >= LIMIT_MS) {
      warnOf(work, files()[0]);
      break;
    }
    await sleep(POLL_MS);
    forgotten.push(...(await settle()));
  }
  forgetActivity();
  return forgotten;
}
