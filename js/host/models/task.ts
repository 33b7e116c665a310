// One input for one model, as plain data, so that any thread can run it.
import type { Job, Model } from "../wasm/inference.js";

export interface Task {
  kind: "embed" | "classify" | "mark" | "tag";
  first: string;
  second?: string | null;
  window?: number;
  layers?: number;
}

/** About as many tokens of English as the engine runs at once. */
const BATCH_CHARACTERS = 800;

/** Whether one thread should run all of `tasks` together, when its fair share is `most`. */
export function areOneBatch(tasks: { task: Task }[], most: number): boolean {
  let characters = 0;
  for (const { task } of tasks) characters += task.first.length + (task.second?.length ?? 0);
  return tasks.length === 1 || (tasks.length <= most && characters <= BATCH_CHARACTERS);
}

/** Enough in line to fill a thread's batch with short sentences. */
export const TASKS_FOR_EACH_THREAD = 8;

export function start(model: Model, task: Task): Job {
  const { kind, first, second, window, layers } = task;
  // A handle of our own to free. The weights behind it stay loaded.
  const limited = model.limited(window, layers);
  try {
    if (kind === "mark") return limited.mark(first, second ?? "");
    return kind === "classify" ? limited.classify(first, second) : limited[kind](first);
  } finally {
    limited.free();
  }
}
