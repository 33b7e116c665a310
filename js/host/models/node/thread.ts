// Runs in a helper thread. It only reads models that are already prepared, and never downloads.
import type { MessagePort } from "node:worker_threads";
import { compile, type Model } from "../../wasm/inference.js";
import { readPrepared, readWords } from "../prepared.js";
import { start } from "../task.js";
import { DiskFolder } from "./folder.js";
import { type Answer, claim, type Numbered } from "./thread-messages.js";

/** A helper that has had nothing to do for this long ends, which frees its memory. */
const IDLE_MS = 10_000;

const models = new Map<string, Model | undefined>();

async function help(
  { number, place, name, task }: Numbered,
  next: Int32Array,
): Promise<Answer | undefined> {
  if (Atomics.load(next, 0) > number) return undefined;
  const folder = new DiskFolder(place);
  if (!models.has(name)) models.set(name, await readPrepared(folder, name));
  const model = models.get(name);
  if (!model || !claim(next, number)) return undefined;
  try {
    const job = start(model, task);
    readWords(folder, name, model, job);
    return { number, answer: job.finish() };
  } catch {
    return { number };
  }
}

export function serve(port: MessagePort, next: Int32Array): void {
  let idle: NodeJS.Timeout | undefined;
  let line = compile();
  port.on("message", (order: Numbered) => {
    line = line.then(async () => {
      clearTimeout(idle);
      const answer = await help(order, next);
      if (answer) port.postMessage(answer);
      idle = setTimeout(() => port.close(), IDLE_MS);
    });
  });
}
