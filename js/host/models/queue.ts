// The process's line of tasks. This thread works through it in slices, so that timers and the test
// runner's messages keep flowing, and helper threads take from the same line. Short tasks that wait
// side by side are run as one batch.
import { platform } from "#platform";
import { Batch, type Job } from "../wasm/inference.js";
import { clock, nextTurn } from "../natives.js";
import { joinLine, rankOf, takeBatch, TASKS_FOR_EACH_THREAD, type Waiting } from "./line.js";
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

interface Ticket extends Waiting {
  loaded: Loaded;
  asker: Asker;
  /** While the helpers may take it. */
  offer?: Offer;
  resolve: (answer: unknown) => void;
  reject: (error: unknown) => void;
}

/** `batch` has a job for each ticket. */
interface Begun {
  tickets: Ticket[];
  batch: Batch;
}

const line: Ticket[] = [];
/** Batches that have given way, each with the time at which it did. */
const paused: (Begun & { since: number })[] = [];
const helpers = platform.helpers?.();
let isWorking = false;

const threads = (): number => helpers?.threads() ?? 1;

/** How many tasks it is worth having in line. */
export const room = (): number => TASKS_FOR_EACH_THREAD * threads();

export function run(loaded: Loaded, task: Task, asker: Asker): Promise<unknown> {
  return new Promise((resolve, reject) => {
    const order = { ...loaded.file, task, rank: rankOf(task) };
    const ticket = { ...order, loaded, asker, resolve, reject };
    // Whatever stopped a helper, this thread meets it too, and can mend or explain it.
    const offer = helpers?.offer(order, resolve, () => join(ticket));
    join({ ...ticket, offer });
  });
}

function join(ticket: Ticket): void {
  joinLine(line, ticket);
  if (!isWorking) void work();
}

async function work(): Promise<void> {
  isWorking = true;
  while (line.length + paused.length > 0) {
    // Meanwhile the tasks that were asked for together all arrive.
    await nextTurn();
    const isDue = paused[0] && paused[0].since < (line[0]?.rank ?? Infinity);
    const resumed = isDue ? paused.shift() : undefined;
    const tickets = resumed?.tickets ?? take();
    try {
      if (tickets.length > 0) await takeTurn(resumed ?? (await begin(tickets)));
    } catch (error) {
      for (const { reject } of tickets) reject(error);
    }
  }
  isWorking = false;
}

const take = (): Ticket[] => takeBatch(line, threads(), ({ offer }) => offer?.take() ?? true);

const isStopped = ({ asker }: Ticket): boolean => asker.signal?.aborted ?? false;

/** A task that cannot begin fails alone. */
async function begin(taken: Ticket[]): Promise<Begun> {
  const jobs = new Map<Ticket, Job>();
  for (const ticket of taken) {
    let job;
    try {
      if (isStopped(ticket)) throw new Dropped();
      job = start(ticket.loaded.model, ticket.task);
      await ticket.asker.supply(job);
      jobs.set(ticket, job);
    } catch (error) {
      job?.free();
      ticket.reject(error);
    }
  }
  return { tickets: [...jobs.keys()], batch: new Batch([...jobs.values()]) };
}

async function takeTurn({ tickets, batch }: Begun): Promise<void> {
  const began = clock.now();
  const isOfAnother = ({ asker }: Ticket): boolean => asker.check !== tickets[0]?.asker.check;
  const isTurnOver = (): boolean =>
    clock.now() > began + TURN_MS &&
    (line.some(isOfAnother) || paused.some((other) => other.tickets.some(isOfAnother)));
  let sliceEnd = began + SLICE_MS;
  let isLeft;
  do {
    if (clock.now() >= sliceEnd) {
      await nextTurn();
      sliceEnd = clock.now() + SLICE_MS;
    }
    if (tickets.every(isStopped)) {
      batch.free();
      throw new Dropped();
    }
    isLeft = batch.step();
  } while (isLeft && !isTurnOver());
  helpers?.noteWork(clock.now() - began, tickets.length);
  if (isLeft) return void paused.push({ tickets, batch, since: clock.now() });
  for (const [at, job] of batch.intoJobs().entries()) {
    try {
      tickets[at]?.resolve(job.finish());
    } catch (error) {
      tickets[at]?.reject(error);
    }
  }
}
