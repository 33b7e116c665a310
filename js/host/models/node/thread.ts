// Runs in a helper thread. It only reads models that are already prepared, and never downloads.
import { type MessagePort, receiveMessageOnPort } from "node:worker_threads";
import { Batch, compile, type Job, type Model } from "../../wasm/inference.js";
import { readPrepared, readWords } from "../prepared.js";
import { areOneBatch, start } from "../task.js";
import { DiskFolder } from "./folder.js";
import { type Answer, claim, type Numbered } from "./thread-messages.js";

/** A helper that has had nothing to do for this long ends, which frees its memory. */
const IDLE_MS = 10_000;

const models = new Map<string, Model | undefined>();

type Taken = Numbered & { model: Model };

/** Takes this thread's share from the front of `inbox`. */
async function take(inbox: Numbered[], next: Int32Array): Promise<Taken[]> {
  const firstOpen = Atomics.load(next, 0);
  while (inbox[0] && inbox[0].number < firstOpen) inbox.shift();
  const share = Math.ceil(inbox.length / (inbox.at(-1)?.threads ?? 1));
  const taken: Taken[] = [];
  for (let order; (order = inbox[0]); inbox.shift()) {
    const { number, place, name } = order;
    if (!areOneBatch([...taken, order], share)) break;
    if (!models.has(name)) {
      // What it has taken must not wait for that.
      if (taken.length > 0) break;
      models.set(name, await readPrepared(new DiskFolder(place), name));
    }
    const model = models.get(name);
    if (model && claim(next, number)) taken.push({ ...order, model });
  }
  return taken;
}

function begin({ place, name, model, task }: Taken): Job {
  const job = start(model, task);
  readWords(new DiskFolder(place), name, model, job);
  return job;
}

/** If one fails, all go back to the main thread. */
function help(taken: Taken[]): Answer[] {
  let answers: unknown[] = [];
  try {
    const batch = new Batch(taken.map(begin));
    while (batch.step());
    answers = batch.intoJobs().map((job): unknown => job.finish());
  } catch {
    // It meets the same error there, and can mend or explain it.
  }
  return taken.map(({ number }, at) => ({ number, answer: answers[at] }));
}

export function serve(port: MessagePort, next: Int32Array): void {
  const inbox: Numbered[] = [];
  let idle: NodeJS.Timeout | undefined;
  let line = compile();
  async function work(): Promise<void> {
    clearTimeout(idle);
    while (inbox.length > 0) {
      for (let sent; (sent = receiveMessageOnPort(port));) inbox.push(sent.message as Numbered);
      for (const answer of help(await take(inbox, next))) port.postMessage(answer);
    }
    idle = setTimeout(() => port.close(), IDLE_MS);
  }
  port.on("message", (order: Numbered) => {
    inbox.push(order);
    line = line.then(work);
  });
}
