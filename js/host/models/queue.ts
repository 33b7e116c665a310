// The process's line of tasks. This thread works through it in slices, so that timers and the test
// runner's messages keep flowing, and helper threads take from the same line. Short tasks that wait
// side by side are run as one batch.
import { platform } from "#platform";
import { Batch, type Job } from "../wasm/inference.js";
import { clock, nextTurn } from "../natives.js";
import type { Loaded } from "./load.js";
import type { Offer } from "./platform.js";
import { areOneBatch, start, type Task, TASKS_FOR_EACH_THREAD } from "./task.js";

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
  loaded: Loaded;
  task: Task;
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

const line = new Set<Ticket | Begun>();
const helpers = platform.helpers?.();
let isWorking = false;

/** How many tasks it is worth having in line. */
export const room = (): number => TASKS_FOR_EACH_THREAD * (helpers?.threads() ?? 1);

export function run(loaded: Loaded, task: Task, asker: Asker): Promise<unknown> {
  return new Promise((resolve, reject) => {
    const ticket = { loaded, task, asker, resolve, reject };
    // Whatever stopped a helper, this thread meets it too, and can mend or explain it.
    const offer = helpers?.offer({ ...loaded.file, task }, resolve, () => join(ticket));
    join({ ...ticket, offer });
  });
}

function join(waiting: Ticket | Begun): void {
  line.add(waiting);
  if (!isWorking) void work();
}

async function work(): Promise<void> {
  isWorking = true;
  while (line.size > 0) {
    // Meanwhile the tasks that were asked for together all arrive.
    await nextTurn();
    const [first] = line;
    const resumed = first && "batch" in first && line.delete(first) ? first : undefined;
    const tickets = resumed?.tickets ?? take();
    try {
      if (tickets.length > 0) await takeTurn(resumed ?? (await begin(tickets)));
    } catch (error) {
      for (const { reject } of tickets) reject(error);
    }
  }
  isWorking = false;
}

/** This thread's share, from the front of the line. */
function take(): Ticket[] {
  const share = helpers?.share() ?? Infinity;
  const taken: Ticket[] = [];
  for (const ticket of line) {
    if ("batch" in ticket || !areOneBatch([...taken, ticket], share)) break;
    line.delete(ticket);
    if (!ticket.offer || ticket.offer.take()) taken.push(ticket);
  }
  return taken;
}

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

const checkOf = (waiting: Ticket | Begun): object | undefined =>
  ("batch" in waiting ? waiting.tickets[0] : waiting)?.asker.check;

async function takeTurn(begun: Begun): Promise<void> {
  const { tickets, batch } = begun;
  const began = clock.now();
  const isTurnOver = (): boolean =>
    clock.now() > began + TURN_MS && [...line].some((other) => checkOf(other) !== checkOf(begun));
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
  if (isLeft) return join(begun);
  for (const [at, job] of batch.intoJobs().entries()) {
    try {
      tickets[at]?.resolve(job.finish());
    } catch (error) {
      tickets[at]?.reject(error);
    }
  }
}
