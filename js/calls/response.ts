// The responses that the app gets: a stored one, or a live one that is copied as it passes.
import type { End, StoredReply } from "../host/wasm/judge.js";

const MAX_BYTES = 20_000_000;
const WITHOUT_BODY = [204, 205];

function at(url: string, response: Response): Response {
  return Object.defineProperty(response, "url", { value: url });
}

export function replay(reply: StoredReply, url: string, signal?: AbortSignal): Response {
  const { status, statusText, contentType } = reply;
  const encoder = new TextEncoder();
  const pieces = reply.body.filter(Boolean).values();
  const body = new globalThis.ReadableStream<Uint8Array>({
    pull(controller) {
      signal?.throwIfAborted();
      const { done, value } = pieces.next();
      if (done) controller.close();
      else controller.enqueue(encoder.encode(value));
    },
  });
  const headers: HeadersInit = contentType ? { "content-type": contentType } : {};
  const init = { status, statusText, headers };
  return at(url, new globalThis.Response(WITHOUT_BODY.includes(status) ? null : body, init));
}

export interface Relay {
  response: Response;
  /** It is read as it comes, whether or not the app keeps up. */
  copy: Promise<{ bytes: Uint8Array; end: End }>;
  /** Ends the app's stream, which waits for this so that the test cannot end before we have. */
  finish(error?: unknown): void;
}

export function relay(live: Response, signal?: AbortSignal): Relay {
  const reader = live.body?.getReader();
  let controller!: ReadableStreamDefaultController<Uint8Array>;
  let [isCancelled, failure] = [false, undefined as unknown];
  const body = new globalThis.ReadableStream<Uint8Array>({
    start: (own) => void (controller = own),
    cancel: (reason) => ((isCancelled = true), reader?.cancel(reason)),
  });
  const read = async (): Relay["copy"] => {
    const chunks: Uint8Array<ArrayBuffer>[] = [];
    let size = 0;
    try {
      while (reader) {
        const { done, value } = await reader.read();
        if (done || isCancelled) break;
        if ((size += value.length) <= MAX_BYTES) chunks.push(value);
        controller.enqueue(value);
      }
    } catch (error) {
      failure = error;
    }
    if (size > MAX_BYTES) return { bytes: new Uint8Array(), end: "tooLarge" };
    const bytes = new Uint8Array(size);
    chunks.reduce((from, chunk) => (bytes.set(chunk, from), from + chunk.length), 0);
    const isStopped = isCancelled || (failure && signal?.aborted);
    return { bytes, end: isStopped ? "stopped" : failure ? "broken" : "whole" };
  };
  return {
    response: reader ? at(live.url, new globalThis.Response(body, live)) : live,
    copy: read(),
    finish(error = failure) {
      if (isCancelled) return;
      if (error) controller.error(error);
      else controller.close();
    },
  };
}
