// One input for one model, as plain data, so that any thread can run it.
import type { Job, Model } from "../wasm/inference.js";

export interface Task {
  kind: "embed" | "classify" | "tag";
  first: string;
  second?: string | null;
  window?: number;
  layers?: number;
}

export function start(model: Model, { kind, first, second, window, layers }: Task): Job {
  // A handle of our own to free. The weights behind it stay loaded.
  const limited = model.limited(window, layers);
  try {
    return kind === "classify" ? limited.classify(first, second) : limited[kind](first);
  } finally {
    limited.free();
  }
}
