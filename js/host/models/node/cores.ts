// How many more threads are worth starting. Only cores that would otherwise be idle count, so
// workers that already fill the machine stay at one thread each.
import { availableParallelism, cpus, freemem } from "node:os";
import { Board } from "../../board.js";
import { readEnv } from "../../env.js";
import { AdjudgeError } from "../../error.js";
import { clock } from "../../natives.js";
import { runnerProcess, workersSeat } from "../../runner-process.js";

/** A reply seldom has enough claims to keep more busy. */
const USUAL_MOST = 8;
const MOST = 64;
/** Each helper holds the models' weights. */
const BYTES_FOR_EACH = 500e6;
/** Work that waits for less than twice this is over before a helper would be ready. */
const LOOK_EVERY_MS = 200;
/** A worker that is between two files, or two checks, will want its core again. */
const RECENT_MS = 10_000;
const TOPIC = "threads";

function readThreads(): number | undefined {
  const value = readEnv("ADJUDGE_THREADS");
  if (!value) return undefined;
  if (/^[1-9]\d*$/.test(value) && Number(value) <= MOST) return Number(value);
  const message = `ADJUDGE_THREADS must be a whole number from 1 to ${MOST}, got ${JSON.stringify(value)}.`;
  throw new AdjudgeError("invalid_argument", message);
}

let chosen: [number | undefined] | undefined;

/** The number of threads that the user has asked for. */
export const chosenThreads = (): number | undefined => (chosen ??= [readThreads()])[0];

function sample(): { at: number; busyMs: number } {
  let busyMs = 0;
  for (const { times } of cpus()) busyMs += times.user + times.nice + times.sys + times.irq;
  return { at: clock.now(), busyMs };
}

let board: Board | undefined;

/** How many of the run's workers have had tasks waiting of late, with this one. */
function busyWorkers(): number {
  const seat = workersSeat();
  if (!seat) return 1;
  board ??= new Board("threads-2", runnerProcess());
  board.post(TOPIC, seat);
  const recent = board.read(TOPIC, RECENT_MS).filter(({ isOfThisRun }) => isOfThisRun);
  return new Set([seat, ...recent.map(({ line }) => line)]).size;
}

export class SpareCores {
  #last: ReturnType<typeof sample> | undefined;
  #waitedMs = 0;

  /** How many to add to `threads`, now that tasks have waited for another `ms`. */
  after(ms: number, threads: number): number {
    this.#waitedMs += ms;
    if (this.#waitedMs < LOOK_EVERY_MS) return 0;
    this.#waitedMs = 0;
    const cores = availableParallelism();
    const allowed = Math.min(Math.floor(cores / busyWorkers()), USUAL_MOST) - threads;
    const [before, now] = [this.#last, allowed > 0 ? sample() : undefined];
    this.#last = now;
    // Some sandboxes report no use at all, which says nothing of what is spare.
    if (!before || !now || now.busyMs === before.busyMs) return 0;
    const spare = cores - (now.busyMs - before.busyMs) / (now.at - before.at);
    const fitting = Math.floor((process.availableMemory?.() ?? freemem()) / BYTES_FOR_EACH) - 1;
    // Other processes see the same idle cores, so each takes only half of them at a time.
    return Math.min(Math.ceil(Math.round(spare) / 2), allowed, fitting);
  }
}
