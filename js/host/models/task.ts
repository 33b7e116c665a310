// One input for one model, as plain data, so that any thread can run it.
import type { Job, Model } from "../wasm/inference.js";

export interface Task {
  kind: "embed" | "classify" | "mark" | "tag";
  first: string;
  second?: string | null;
  window?: number;
  layers?: number;
}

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
