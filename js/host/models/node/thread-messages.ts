// What the main thread and its helpers say to each other.
import type { Order } from "../platform.js";

export interface Numbered extends Order {
  number: number;
  /** How many share the line. */
  threads: number;
  /** In shared memory: the thread that has taken it, or 0. */
  taker: Int32Array;
}

export interface Answer {
  number: number;
  /** Absent if the helper could not run the task. */
  answer?: unknown;
}

/** True for one thread alone. */
export function claim({ taker }: Numbered, thread: number): boolean {
  return Atomics.compareExchange(taker, 0, 0, thread) === 0;
}
