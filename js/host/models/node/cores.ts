// How many more threads are worth starting. Only cores that would otherwise be idle count, so
// workers that already fill the machine stay at one thread each.
import { availableParallelism, cpus, freemem } from "node:os";
import { readEnv } from "../../env.js";
import { AdjudgeError } from "../../error.js";
import { clock } from "../../natives.js";

/** A reply seldom has enough claims to keep more busy. */
const USUAL_MOST = 8;
const MOST = 64;
/** Each helper holds the models' weights. */
const BYTES_FOR_EACH = 500e6;
/** Work that waits for less than twice this is over before a helper would be ready. */
const FIRST_LOOK_MS = 200;
const LONGEST_LOOK_MS = 10_000;

/** The number of threads that the user has asked for. */
export function chosenThreads(): number | undefined {
  const value = readEnv("ADJUDGE_THREADS");
  if (!value) return undefined;
  if (/^[1-9]\d*$/.test(value) && Number(value) <= MOST) return Number(value);
  const message = `ADJUDGE_THREADS must be a whole number from 1 to ${MOST}, got ${JSON.stringify(value)}.`;
  throw new AdjudgeError("invalid_argument", message);
}

function sample(): { at: number; busyMs: number } {
  let busyMs = 0;
  for (const { times } of cpus()) busyMs += times.user + times.nice + times.sys + times.irq;
  return { at: clock.now(), busyMs };
}

export class SpareCores {
  #last: ReturnType<typeof sample> | undefined;
  #waitedMs = 0;
  #lookEveryMs = FIRST_LOOK_MS;

  /** How many to add to `threads`, now that tasks have waited for another `ms`. */
  after(ms: number, threads: number): number {
    const allowed = Math.min(availableParallelism(), USUAL_MOST) - threads;
    this.#waitedMs += ms;
    if (allowed <= 0 || this.#waitedMs < this.#lookEveryMs) return 0;
    const [before, now] = [this.#last, sample()];
    [this.#last, this.#waitedMs] = [now, 0];
    // Some sandboxes report no use at all, which says nothing of what is spare.
    if (!before || now.busyMs === before.busyMs) return 0;
    const spare = availableParallelism() - (now.busyMs - before.busyMs) / (now.at - before.at);
    const fitting = Math.floor((process.availableMemory?.() ?? freemem()) / BYTES_FOR_EACH) - 1;
    // Other workers see the same idle cores, so each takes only half of them at a time.
    const more = Math.max(0, Math.min(Math.ceil(Math.round(spare) / 2), allowed, fitting));
    if (more === 0) this.#lookEveryMs = Math.min(2 * this.#lookEveryMs, LONGEST_LOOK_MS);
    return more;
  }
}
