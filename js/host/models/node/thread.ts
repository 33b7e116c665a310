// Runs in a helper thread. It only reads models that are already prepared, and never downloads.
import { type MessagePort, receiveMessageOnPort, threadId } from "node:worker_threads";
import { Batch, compile, type Job, type Model } from "../../wasm/inference.js";
import { joinLine, takeBatch } from "../line.js";
import { readPrepared, readWords } from "../prepared.js";
import { start } from "../task.js";
import { DiskFolder } from "./folder.js";
import { type Answer, claim, type Numbered } from "./thread-messages.js";

/** A helper that has had nothing to do for this long ends, which frees its memory. */
const IDLE_MS = 10_000;

const models = new Map<string, Model | undefined>();

function begin(model: Model, { place, name, task }: Numbered): Job {
  const job = start(model, task);
  readWords(new DiskFolder(place), name, model, job);
  return job;
}

/** If one fails, all go back to the main thread. */
function help(model: Model, taken: Numbered[]): Answer[] {
  let answers: unknown[] = [];
  try {
    const batch = new Batch(taken.map((order) => begin(model, order)));
    while (batch.step());
    answers = batch.intoJobs().map((job): unknown => job.finish());
  } catch {
    // It meets the same error there, and can mend or explain it.
  }
  return taken.map(({ number }, at) => ({ number, answer: answers[at] }));
}

export function serve(port: MessagePort): void {
  const line: Numbered[] = [];
  let idle: NodeJS.Timeout | undefined;
  async function work(): Promise<void> {
    clearTimeout(idle);
    for (;;) {
      for (let sent; (sent = receiveMessageOnPort(port));) joinLine(line, sent.message as Numbered);
      const [first] = line;
      if (!first) break;
      const { place, name, threads, taker } = first;
      const model = models.get(name);
      if (model) {
        const taken = takeBatch(line, threads, (order) => claim(order, threadId));
        for (const answer of help(model, taken)) port.postMessage(answer);
      } else if (models.has(name) || Atomics.load(taker, 0) !== 0) line.shift();
      else models.set(name, await readPrepared(new DiskFolder(place), name));
    }
    idle = setTimeout(() => port.close(), IDLE_MS);
  }
  let working = compile().then(work);
  port.on("message", (order: Numbered) => {
    joinLine(line, order);
    working = working.then(work);
  });
}
