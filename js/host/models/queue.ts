// The process's line of tasks. This thread works through it in slices, so that timers and the test
// runner's messages keep flowing, and helper threads take from the same line.
import { platform } from "#platform";
import type { Job } from "../wasm/inference.js";
import { clock, nextTurn } from "../natives.js";
import type { Loaded } from "./load.js";
import type { Offer } from "./platform.js";
import { start, type Task } from "./task.js";

const SLICE_MS = 10;
/** After this long a job gives way to other checks, so that a huge text holds up none of them. */
const TURN_MS = 1_000;

export interface Asker {
  supply: Loaded["supply"];
  signal?: AbortSignal;
  check?: object;
}

/** The test that asked for a task was stopped before it was done. */
export class Dropped extends Error {}

interface Ticket {
  asker: Asker;
  begin(): Promise<Job>;
  job?: Job;
  /** While the helpers may take it. */
  offer?: Offer;
  resolve: (answer: unknown) => void;
  reject: (error: unknown) => void;
}

const line = new Set<Ticket>();
const helpers = platform.helpers?.();
let isWorking = false;
let sliceEnd = 0;

/** How many tasks it is worth having in line. */
export const room = (): number => helpers?.room() ?? 1;

export function run(loaded: Loaded, task: Task, asker: Asker): Promise<unknown> {
  async function begin(): Promise<Job> {
    const job = start(loaded.model, task);
    await asker.supply(job);
    return job;
  }
  return new Promise((resolve, reject) => {
    const ticket: Ticket = { asker, begin, resolve, reject };
    // Whatever stopped a helper, this thread meets it too, and can mend or explain it.
    const giveBack = (): void => join({ asker, begin, resolve, reject });
    ticket.offer = helpers?.offer({ ...loaded.file, task }, resolve, giveBack);
    join(ticket);
  });
}

function join(ticket: Ticket): void {
  line.add(ticket);
  if (!isWorking) void work();
}

async function work(): Promise<void> {
  isWorking = true;
  for (const ticket of line) {
    line.delete(ticket);
    if (!ticket.offer || ticket.offer.take()) await takeTurn(ticket).catch(ticket.reject);
  }
  isWorking = false;
}

async function takeTurn(ticket: Ticket): Promise<void> {
  const { signal, check } = ticket.asker;
  const began = clock.now();
  const isTurnOver = (): boolean =>
    clock.now() > began + TURN_MS && [...line].some(({ asker }) => asker.check !== check);
  let { job } = ticket;
  let isLeft;
  do {
    if (clock.now() >= sliceEnd) {
      await nextTurn();
      sliceEnd = clock.now() + SLICE_MS;
    }
    if (signal?.aborted) {
      job?.free();
      throw new Dropped();
    }
    job ??= await ticket.begin();
    isLeft = job.step();
  } while (isLeft && !isTurnOver());
  helpers?.noteWork(clock.now() - began);
  if (isLeft) join({ ...ticket, job, offer: undefined });
  else ticket.resolve(job.finish());
}
