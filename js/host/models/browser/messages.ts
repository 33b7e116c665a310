// What the page and the offline judge's worker say to each other.
import type { Inference, Inferred, ModelProgress } from "../../wasm/core.js";
import type { Check } from "../patience.js";

export type ToWorker =
  | { kind: "start"; wasm: string }
  /** `listener` numbers the page's `onProgress` function. */
  | {
      kind: "infer";
      id: number;
      request: Inference;
      modelsDir?: string;
      listener?: number;
      check?: Check;
    }
  | { kind: "cancel"; id: number };

export type ToPage =
  | { kind: "progress"; listener: number; progress: ModelProgress }
  | { kind: "answer"; id: number; inferred: Inferred }
  | { kind: "failure"; id: number; message: string };
