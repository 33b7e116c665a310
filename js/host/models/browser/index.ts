// The offline judge as a page sees it: the same `infer`, answered by a Web Worker.
//
// The worker starts from text and not from a URL, which bundlers would have to recognise and
// which could not point at another origin, such as a CDN.
import type { Inference, Inferred } from "../../wasm/core.js";
import { base64 } from "#wasm/inference-bytes";
import { AdjudgeError } from "../../error.js";
import type { InferOptions } from "../index.js";
import { type OnProgress, tell } from "../progress.js";
import type { ToPage, ToWorker } from "./messages.js";
import { source } from "./worker-source.js";

interface Question {
  resolve(inferred: Inferred): void;
  reject(error: Error): void;
  onProgress?: OnProgress;
  listener?: number;
}

const questions = new Map<number, Question>();
let lastId = 0;
let worker: Worker | undefined;

function receive({ data }: MessageEvent<ToPage>): void {
  if (data.kind === "answer") questions.get(data.id)?.resolve(data.inferred);
  if (data.kind === "failure") {
    questions.get(data.id)?.reject(new AdjudgeError("model_unavailable", data.message));
  }
  if (data.kind === "progress") {
    const asker = [...questions.values()].find(({ listener }) => listener === data.listener);
    if (asker?.onProgress) tell(asker.onProgress, data.progress);
  }
}

/** Ends all of its work, downloads included. The next question starts another. */
export function stopWorker(message: string): void {
  worker?.terminate();
  worker = undefined;
  for (const question of questions.values()) {
    question.reject(new AdjudgeError("model_unavailable", message));
  }
}

function crashed(event: ErrorEvent): void {
  event.preventDefault();
  stopWorker(
    `The offline judge's Web Worker stopped (${event.message || "it could not start"}). ` +
      "A Content-Security-Policy must allow `worker-src blob:`.",
  );
}

function send(message: ToWorker): void {
  if (!worker) {
    const url = URL.createObjectURL(new Blob([source], { type: "text/javascript" }));
    worker = new Worker(url, { name: "adjudge" });
    URL.revokeObjectURL(url);
    worker.onmessage = receive;
    worker.onerror = crashed;
    send({ kind: "start", wasm: base64 });
  }
  worker.postMessage(message);
}

/** A page stores no verdicts, so it has no use for them. */
export const checksums = (): undefined => undefined;
export const requireModels = (): undefined => undefined;

export async function infer(
  request: Inference,
  { modelsDir, signal, onProgress, check }: InferOptions = {},
): Promise<Inferred> {
  signal?.throwIfAborted();
  const id = ++lastId;
  const same = [...questions.values()].find((question) => question.onProgress === onProgress);
  const listener = onProgress && (same?.listener ?? id);
  // The worker has no address of its own to resolve a relative one against.
  modelsDir &&= new URL(modelsDir, globalThis.document?.baseURI ?? location.href).href;
  const cancel = (): void => send({ kind: "cancel", id });
  signal?.addEventListener("abort", cancel);
  try {
    return await new Promise((resolve, reject) => {
      questions.set(id, { resolve, reject, onProgress, listener });
      send({ kind: "infer", id, request, modelsDir, listener, check });
    });
  } finally {
    questions.delete(id);
    signal?.removeEventListener("abort", cancel);
  }
}
