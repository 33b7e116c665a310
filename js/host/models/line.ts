// The order in which waiting tasks are run, and which of them run as one batch. Each thread keeps
// its own copy of the line, by these rules.
import { clock } from "../natives.js";
import type { Task } from "./task.js";

/** About as many tokens of English as the engine runs at once. */
const BATCH_CHARACTERS = 800;
/** No task passes one that has waited for longer, so none is put off for ever. */
const MOST_AHEAD_MS = 1_000;

/** Enough in line to fill a thread's batch with short sentences. */
export const TASKS_FOR_EACH_THREAD = 8;

export interface Waiting {
  /** That of its model's prepared form. */
  name: string;
  task: Task;
  /** The lowest is run first. */
  rank: number;
}

const lengthOf = ({ first, second }: Task): number => first.length + (second?.length ?? 0);

/**
 * Embeddings go first, since they are quick and longer tasks follow from them. Then go the longest,
 * so that the threads end together.
 */
export function rankOf(task: Task): number {
  const ahead = task.kind === "embed" ? Infinity : lengthOf(task) / 2;
  return clock.now() - Math.min(ahead, MOST_AHEAD_MS);
}

export function joinLine<T extends Waiting>(line: T[], waiting: T): void {
  line.splice(line.findLastIndex(({ rank }) => rank <= waiting.rank) + 1, 0, waiting);
}

/** One thread's part, from the front. `claim` is false for a task that another thread has. */
export function takeBatch<T extends Waiting>(
  line: T[],
  threads: number,
  claim: (waiting: T) => boolean,
): T[] {
  const first = line.shift();
  if (!first || !claim(first)) return [];
  let characters = lengthOf(first.task);
  // A batch is quicker than its tasks one by one, but must leave the other threads their part.
  const near = line.slice(0, TASKS_FOR_EACH_THREAD * threads);
  const all = near.reduce((sum, { task }) => sum + lengthOf(task), characters);
  const most = Math.min(BATCH_CHARACTERS, all / threads);
  const taken = [first];
  for (let next; (next = line[0]); line.shift()) {
    characters += lengthOf(next.task);
    if (next.name !== first.name || next.task.kind !== first.task.kind || characters > most) break;
    if (claim(next)) taken.push(next);
  }
  return taken;
}
