// Runs in the Web Worker: answers the page with the offline judge that Node uses.
import { describeError } from "../../error.js";
import { infer } from "../index.js";
import type { OnProgress } from "../progress.js";
import type { ToPage, ToWorker } from "./messages.js";
import { setWasm } from "./platform.js";

const running = new Map<number, AbortController>();
const listeners = new Map<number, OnProgress>();

function reply(message: ToPage): void {
  postMessage(message);
}

/** One function for each of the page's, so that checks which share one don't repeat events. */
function relay(listener: number): OnProgress {
  const onProgress: OnProgress =
    listeners.get(listener) ?? ((progress) => reply({ kind: "progress", listener, progress }));
  listeners.set(listener, onProgress);
  return onProgress;
}

async function answer(question: Extract<ToWorker, { kind: "infer" }>): Promise<void> {
  const { id, request, modelsDir, listener, check } = question;
  const controller = new AbortController();
  running.set(id, controller);
  try {
    const onProgress = listener === undefined ? undefined : relay(listener);
    const inferred = await infer(request, {
      modelsDir,
      onProgress,
      check,
      signal: controller.signal,
    });
    reply({ kind: "answer", id, inferred });
  } catch (error) {
    reply({ kind: "failure", id, message: describeError(error) });
  } finally {
    running.delete(id);
    if (running.size === 0) listeners.clear();
  }
}

onmessage = ({ data }: MessageEvent<ToWorker>): void => {
  if (data.kind === "start") setWasm(data.wasm);
  if (data.kind === "infer") void answer(data);
  if (data.kind === "cancel") running.get(data.id)?.abort();
};
