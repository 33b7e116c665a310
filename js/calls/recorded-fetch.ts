import { possibleTests } from "../assert/scope.js";
import * as natives from "../host/natives.js";
import type { JudgeConfig } from "../host/wasm/core.js";

export interface RecordedFetchOptions {
  /** Private values that a stored reply may hold, as in the `allow` of `toBeFreeOfPII`. */
  allow?: readonly (string | RegExp)[];
  /** Sends the calls that are not replayed. Default: the global `fetch`. */
  fetch?: typeof fetch;
  /** `recordings`, `cache` or `pricing` for these calls alone. It wins over `configure`. */
  config?: JudgeConfig;
}

/** Not `globalThis.fetch`, which the build for Jest turns into the one outside the test. */
const globalFetch = (): typeof fetch => Reflect.get(globalThis, "fetch") ?? natives.fetch;
const unmocked = globalFetch();

const STRAY = { source: "stray" } as const;

/** Loaded by the first call. Node takes a while over each `import()`, even of a loaded module. */
let answering: Promise<typeof import("./answer.js")> | undefined;

/** The requests that are on their way out. A recorded `fetch` may itself be the global one. */
const outgoing = new WeakSet<RequestInit>();

/**
 * A `fetch` for your app's model client. It stores each reply, replays it on later runs, and notes
 * its tokens, cost and latency on the running test.
 *
 * @example
 * const openai = new OpenAI({ fetch: recordedFetch() });
 */
export function recordedFetch(options: RecordedFetchOptions = {}): typeof fetch {
  const outsideTests = {};
  return async (input, init) => {
    if (init && outgoing.has(init)) return natives.fetch(input, init);
    const [[test, ...others], upstream] = [possibleTests(), options.fetch ?? globalFetch()];
    const send = async (init: RequestInit): Promise<Response> => {
      outgoing.add(init);
      return upstream(input, init);
    };
    if (others.length > 0) {
      for (const each of [test, ...others]) each?.log?.app?.beginCall(STRAY)(STRAY);
    }
    const { answer } = await (answering ??= import("./answer.js"));
    const sample = test?.log?.app ?? outsideTests;
    return answer(input, init ?? {}, { test, sample, options, send, isOwn: upstream !== unmocked });
  };
}
