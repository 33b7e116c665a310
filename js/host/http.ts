import type { Fetched, HttpRequest, JudgeConfig } from "./wasm/core.js";
import { requireHost } from "./deno.js";
import * as natives from "./natives.js";
import { fetch as ownFetch } from "./network.js";

export type Fetch = NonNullable<JudgeConfig["fetch"]>;

/** Sends one request. A network failure rejects; the core decides what it means. */
export async function send(
  request: Omit<HttpRequest, "body"> & { body?: string },
  fetch: Fetch = ownFetch,
  cancelled?: AbortSignal,
): Promise<Fetched> {
  if (fetch === ownFetch) requireHost(request.url, "ask the judge");
  const controller = new natives.AbortController();
  const exchange = async (): Promise<Fetched> => {
    const response = await fetch(request.url, {
      method: request.body === undefined ? "GET" : "POST",
      headers: Object.fromEntries(request.headers),
      body: request.body,
      // A redirect would carry the user's text to a host that they did not choose.
      redirect: "manual",
      signal: controller.signal,
    });
    const headers: [string, string][] = [];
    response.headers.forEach((value, name) => headers.push([name, value]));
    return { response: { status: response.status, headers, body: await response.text() } };
  };
  const stop = (): void => controller.abort();
  cancelled?.addEventListener("abort", stop);
  try {
    // A race, because a user's own `fetch` may ignore the signal.
    const deadline = natives.sleep(request.timeoutMs, controller.signal);
    return await Promise.race([exchange(), deadline.then((): Fetched => "timedOut")]);
  } finally {
    cancelled?.removeEventListener("abort", stop);
    stop();
  }
}
