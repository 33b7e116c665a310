// What the main thread and its helpers say to each other.
import type { Order } from "../platform.js";

export interface Numbered extends Order {
  number: number;
  /** How many share the line. */
  threads: number;
}

export interface Answer {
  number: number;
  /** Absent if the helper could not run the task. */
  answer?: unknown;
}

/** True for one caller alone. Every thread tries the tasks in the order of their numbers. */
export function claim(next: Int32Array, number: number): boolean {
  return Atomics.compareExchange(next, 0, number, number + 1) === number;
}
