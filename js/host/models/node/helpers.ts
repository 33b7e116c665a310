// Threads that take tasks from the main thread's line. Every task is sent to all of them, and a
// counter in shared memory says who has got it, so none waits for this thread to hand it the next.
import { Worker } from "node:worker_threads";
import type { Helpers, Offer, Order } from "../platform.js";
import { chosenThreads, SpareCores } from "./cores.js";
import { type Answer, claim, type Numbered } from "./thread-messages.js";

/** From both pkg/js and pkg/commonjs. Where a bundler has left it behind, there are no helpers. */
const ENTRY = "../js/models-thread.js";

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
  /** The number of the first task that nobody has taken. */
  readonly #next = new Int32Array(new SharedArrayBuffer(4));
  #offered = 0;
  /** How many threads there were for the latest task. */
  #sharing = 1;
  #isBroken = false;

  threads(): number {
    const chosen = chosenThreads();
    return chosen === undefined || this.#isBroken ? this.#workers.size + 1 : chosen;
  }

  share(): number {
    return Math.ceil(this.#waiting() / this.#sharing);
  }

  offer(unnumbered: Order, resolve: Open["resolve"], giveBack: Open["giveBack"]): Offer {
    this.#sharing = this.threads();
    const order = { ...unnumbered, threads: this.#sharing, number: this.#offered++ };
    this.#open.set(order.number, { order, resolve, giveBack });
    for (const worker of this.#workers) {
      worker.postMessage(order);
      worker.ref();
    }
    return { take: () => claim(this.#next, order.number) && Boolean(this.#close(order.number)) };
  }

  noteWork(ms: number, tasks: number): void {
    if (this.#isBroken || tasks + this.#waiting() < 2) return;
    try {
      const [chosen, threads] = [chosenThreads(), this.#workers.size + 1];
      const more = chosen === undefined ? this.#cores.after(ms, threads) : chosen - threads;
      for (let added = 0; added < more; added++) this.#start();
    } catch {
      // Node's permission model may forbid threads, or the file that workers share.
      this.#isBroken = true;
    }
  }

  #waiting(): number {
    return this.#offered - Atomics.load(this.#next, 0);
  }

  #close(number: number): Open | undefined {
    const open = this.#open.get(number);
    this.#open.delete(number);
    if (this.#open.size === 0) for (const worker of this.#workers) worker.unref();
    return open;
  }

  #start(): void {
    // It needs none of the runner's loaders, and none of the user's keys.
    const options = { workerData: this.#next, execArgv: [], env: {} };
    const worker = new Worker(new URL(ENTRY, import.meta.url), options);
    worker.on("message", ({ number, answer }: Answer) => {
      const open = this.#close(number);
      if (answer === undefined) open?.giveBack();
      else open?.resolve(answer);
    });
    worker.on("error", () => (this.#isBroken = true));
    worker.on("exit", () => {
      this.#workers.delete(worker);
      // There is no telling which of them it had.
      const taken = [...this.#open.keys()].filter((number) => number < Atomics.load(this.#next, 0));
      for (const number of taken) this.#close(number)?.giveBack();
    });
    this.#workers.add(worker);
    for (const { order } of this.#open.values()) worker.postMessage(order);
  }
}
