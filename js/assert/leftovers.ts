// Keeps a file or worker open for what its tests left running, which may still make an assertion,
// as in `rows.forEach(async (row) => expect(await ask(row))...)`.
import { sleep } from "../host/natives.js";
import { readSources } from "../host/sources.js";
import { warn } from "../host/warn.js";
import { type Activity, currentActivity, forgetActivity } from "./activity.js";
import { findDropped } from "./dropped.js";
import * as matchers from "./matchers/index.js";
import { Pending } from "./pending.js";

const POLL_MS = 10;
/** Playwright 1.40 kills a worker that takes 30 s to stop. */
const LIMIT_MS = 20_000;
/** Between two steps of work, there may be one that cannot be seen, such as unzipping a reply. */
const GAP_MS = 50;
/** For work that no assertion seems to wait for. */
const GRACE_MS = 500;
/** A wait that has lasted this long says what it is for. */
const NOTICE_MS = 1000;

const MATCHERS = ["evaluatedBy", ...Object.keys(matchers)];
const ASSERTS = new RegExp(`\\.(${MATCHERS.join("|")})\\(`);

function describe({ what, places = [] }: Activity): string {
  return places[0] ? `${what}, started at ${places[0]},` : what;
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
  const left = currentActivity();
  if (left.length === 0) return forgotten;
  const starters = left.flatMap(({ places = [] }) =>
    places.map((at) => at.replace(/(:\d+)+$/, "")),
  );
  const sources = readSources([...files(), ...starters]);
  const isInSight = [...sources.values()].some((source) => ASSERTS.test(source));
  const dropped = findDropped(sources, MATCHERS);
  const mayWaitOnIdle = dropped.some(({ isTimers }) => !isTimers);
  const limit = dropped.length > 0 || !isInSight ? LIMIT_MS : GRACE_MS;
  const assertion = dropped[0]
    ? `the assertion at ${dropped[0].place}, which does not seem to be awaited,`
    : "an assertion that was not awaited";
  for (let [waited, quiet, isTold] = [0, 0, false]; mayAssert || isInSight; waited += POLL_MS) {
    const work = currentActivity().find(({ mayIdle }) => mayWaitOnIdle || !mayIdle);
    quiet = work ? 0 : quiet + POLL_MS;
    if (work && waited >= LIMIT_MS) {
      warn(
        `adjudge: ${describe(work)} was still running after ${LIMIT_MS / 1000} s. If ${assertion} ` +
          "comes after it, that goes unchecked. Await the assertion, or stop the work in a hook.",
      );
    } else if (work && waited >= NOTICE_MS && !isTold) {
      isTold = true;
      warn(
        `adjudge: the tests have ended, but ${describe(work)} has not. Waiting up to ` +
          `${LIMIT_MS / 1000} s, since ${assertion} may come after it.`,
      );
    }
    if (work ? waited >= limit : quiet > GAP_MS) break;
    await sleep(POLL_MS);
    forgotten.push(...(await settle()));
  }
  forgetActivity();
  return forgotten;
}
