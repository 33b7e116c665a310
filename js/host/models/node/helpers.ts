// Threads that take tasks from the main thread's line. Every task is sent to all of them, and a
// cell of shared memory says who has got it, so none waits for this thread to hand it the next.
import { Worker } from "node:worker_threads";
import type { Helpers, Offer, Order } from "../platform.js";
import { chosenThreads, SpareCores } from "./cores.js";
import { type Answer, claim, type Numbered } from "./thread-messages.js";

/** From both pkg/js and pkg/commonjs. Where a bundler has left it behind, there are no helpers. */
const ENTRY = "../js/models-thread.js";
/** No helper has this id. */
const THIS_THREAD = -1;

interface Open {
  order: Numbered;
  resolve(answer: unknown): void;
  giveBack(): void;
}

export class HelperThreads implements Helpers {
  readonly #workers = new Set<Worker>();
  readonly #cores = new SpareCores();
  /** Those that this thread has not taken, and no helper has answered. */
  readonly #open = new Map<number, Open>();
  #offered = 0;
  #isBroken = false;

  threads(): number {
    const chosen = chosenThreads();
    return chosen === undefined || this.#isBroken ? this.#workers.size + 1 : chosen;
  }

  offer(unnumbered: Order, resolve: Open["resolve"], giveBack: Open["giveBack"]): Offer {
    const taker = new Int32Array(new SharedArrayBuffer(4));
    const order = { ...unnumbered, threads: this.threads(), number: this.#offered++, taker };
    this.#open.set(order.number, { order, resolve, giveBack });
    for (const worker of this.#workers) worker.postMessage(order);
    return { take: () => claim(order, THIS_THREAD) && this.#open.delete(order.number) };
  }

  noteWork(ms: number, tasks: number): void {
    if (this.#isBroken || tasks + this.#open.size < 2) return;
    try {
      const [chosen, threads] = [chosenThreads(), this.#workers.size + 1];
      const more = chosen === undefined ? this.#cores.after(ms, threads) : chosen - threads;
      for (let added = 0; added < more; added++) this.#start();
    } catch {
      // Node's permission model may forbid threads, or the file that workers share.
      this.#isBroken = true;
    }
  }

  #settle({ number, answer }: Answer): void {
    const open = this.#open.get(number);
    this.#open.delete(number);
    if (answer === undefined) open?.giveBack();
    else open?.resolve(answer);
  }

  #start(): void {
    // It needs none of the runner's loaders, and none of the user's keys.
    const worker = new Worker(new URL(ENTRY, import.meta.url), { execArgv: [], env: {} });
    const { threadId } = worker;
    worker.on("message", (answer: Answer) => this.#settle(answer));
    worker.on("error", () => (this.#isBroken = true));
    worker.on("exit", () => {
      this.#workers.delete(worker);
      for (const { order } of this.#open.values()) {
        if (Atomics.load(order.taker, 0) === threadId) this.#settle({ number: order.number });
      }
    });
    // While a check waits for an answer, the timer of `withPatience` keeps the process alive.
    worker.unref();
    this.#workers.add(worker);
    for (const { order } of this.#open.values()) worker.postMessage(order);
  }
}
