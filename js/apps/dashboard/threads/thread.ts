// A thread with its own connection to the database, for work that would hold up the pages.
import { Worker } from "node:worker_threads";
import { Refusal } from "../refusal.js";
import type { Answer, Jobs, Order } from "./jobs.js";

type Given<Name extends keyof Jobs> = Jobs[Name] extends (db: never, ...given: infer All) => unknown
  ? All
  : never;

/** It starts at its first job, and does one at a time. */
export class Thread {
  #worker: Worker | undefined;
  #queue: Promise<unknown> = Promise.resolve();
  #isClosed = false;

  constructor(private readonly file: string) {}

  ask<Name extends keyof Jobs>(name: Name, ...given: Given<Name>): Promise<ReturnType<Jobs[Name]>> {
    const done = this.#queue.then(() => this.#do({ name, given }));
    this.#queue = done.catch(() => {});
    return done as Promise<ReturnType<Jobs[Name]>>;
  }

  /** A job that is under way is rolled back. */
  async close(): Promise<void> {
    this.#isClosed = true;
    await this.#worker?.terminate();
  }

  async #do(order: Order): Promise<unknown> {
    if (this.#isClosed) throw new Refusal(503, "STOPPING", "The server is stopping.");
    const entry = new URL("./dashboard-thread.js", import.meta.url);
    const worker = (this.#worker ??= new Worker(entry, { workerData: this.file }));
    const { promise, resolve } = Promise.withResolvers<Answer>();
    const onEnd = (cause: unknown): void =>
      resolve({ failure: `A thread ended: ${String(cause)}` });
    worker.on("message", resolve).on("error", onEnd).on("exit", onEnd).postMessage(order);
    const answer = await promise;
    worker.off("message", resolve).off("error", onEnd).off("exit", onEnd);
    if ("value" in answer) return answer.value;
    if ("refusal" in answer) throw new Refusal(...answer.refusal);
    // Its wasm may be in any state, so the next job gets another thread.
    this.#worker = undefined;
    await worker.terminate();
    throw new Error(answer.failure);
  }
}
