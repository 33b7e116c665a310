// The process's line of tasks. This thread works through it in slices, so that timers and the test
// runner's messages keep flowing, and helper threads take from the same line.
import { platform } from "#platform";
import type { Job } from "../wasm/inference.js";
import { clock, nextTurn } from "../natives.js";
import type { Loaded } from "./load.js";
import type { Offer } from "./platform.js";
import { start, type Task } from "./task.js";

const SLICE_MS = 10;
/** After this long a job goes to the back of the line, so that a huge text holds up no other. */
const TURN_MS = 1_000;

interface Ticket {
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

export function run(loaded: Loaded, task: Task, supply: Loaded["supply"]): Promise<unknown> {
  async function begin(): Promise<Job> {
    const job = start(loaded.model, task);
    await supply(job);
    return job;
  }
  return new Promise((resolve, reject) => {
    const ticket: Ticket = { begin, resolve, reject };
    // Whatever stopped a helper, this thread meets it too, and can mend or explain it.
    const giveBack = (): void => join({ begin, resolve, reject });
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
  const job = ticket.job ?? (await ticket.begin());
  const began = clock.now();
  let isLeft;
  do {
    if (clock.now() >= sliceEnd) {
      await nextTurn();
      sliceEnd = clock.now() + SLICE_MS;
    }
    isLeft = job.step();
  } while (isLeft && clock.now() < began + TURN_MS);
  helpers?.noteWork(clock.now() - began);
  if (isLeft) join({ ...ticket, job, offer: undefined });
  else ticket.resolve(job.finish());
}
