// One call of a recorded `fetch`. The core says whether it is replayed, sent, stored or refused.
import { splitAllowed } from "../assert/allowed.js";
import { configsOf } from "../assert/config.js";
import { describeConfig } from "../assert/own-judge.js";
import type { TestScope } from "../assert/scope.js";
import { toData } from "../assert/values.js";
import { isAllowed } from "../host/deno.js";
import { readEnv } from "../host/env.js";
import { AdjudgeError, toError } from "../host/error.js";
import { createHost, plainHost } from "../host/host.js";
import type { Host } from "../host/wasm/core.js";
import { clock } from "../host/natives.js";
import { withLock } from "../host/node/lock.js";
import { shared } from "../host/shared.js";
import { afterFinds, type Found, warnIn } from "../assert/privacy.js";
import {
  type AppCall,
  type Call,
  type CallSettings,
  judges,
  type Kept,
  type Origin,
  type Sending,
} from "../host/wasm/judge.js";
import type { RecordedFetchOptions } from "./recorded-fetch.js";
import { headerLines, type Outgoing, readRequest } from "./request.js";
import { type Relay, relay, replay } from "./response.js";

export interface Caller {
  test: TestScope | undefined;
  /** The same object for all the calls of one sample. */
  sample: object;
  options: RecordedFetchOptions;
  send: (init: RequestInit) => Promise<Response>;
  /** Whether `send` is the user's own function or a mock. */
  isOwn: boolean;
}

/** For each sample and request, the numbers of the repeats that have a reply or await one. */
const repeats = shared("calls.repeats", () => new WeakMap<object, Map<string, Set<number>>>());

function repeatsOf(sample: object, name: string): Set<number> {
  const byName = repeats.get(sample) ?? new Map<string, Set<number>>();
  const taken = byName.get(name) ?? new Set();
  repeats.set(sample, byName.set(name, taken));
  return taken;
}

/** A suite's calls nearly all have the same settings, which are dear to read. */
let latest: { json: string; settings: CallSettings } | undefined;

function settingsOf({ test, options, isOwn }: Caller): CallSettings {
  const { allow, config = {} } = options;
  const own = { ...options, allow: splitAllowed(allow).values, config: describeConfig(config) };
  const given = [configsOf(test), toData(own), isOwn] as const;
  const json = JSON.stringify(given);
  if (latest?.json !== json) latest = { json, settings: new (judges().CallSettings)(...given) };
  return latest.settings;
}

class Exchange {
  readonly #settings: CallSettings;
  readonly #call: Call;
  readonly #taken: Set<number>;
  readonly #repeat: number;

  constructor(
    private readonly request: Outgoing,
    private readonly caller: Caller,
  ) {
    this.#settings = settingsOf(caller);
    this.#call = this.#newCall();
    this.#taken = repeatsOf(caller.sample, this.#call.name());
    let repeat = 0;
    while (this.#taken.has(repeat)) repeat++;
    this.#taken.add((this.#repeat = repeat));
  }

  #newCall(): Call {
    const { method, url, headers, body } = this.request;
    const sample = this.caller.test?.sample ?? 0;
    return this.#settings.call(method, url, headerLines(headers), body, sample);
  }

  #origin(found: Found): Origin {
    const headers = [...new globalThis.Headers(this.request.headers)];
    return { headers, test: this.caller.test?.title ?? "", found };
  }

  /** One that knows the patterns in `allow`. */
  #host(): Host {
    const { matches } = splitAllowed(this.caller.options.allow);
    return createHost({
      testPattern: (_, json = "") => matches?.(JSON.parse(json) as string) ?? false,
    });
  }

  /** An earlier run may have stored the reply before any check had looked at it. */
  #withdrawIfFound(): void {
    const { test } = this.caller;
    const privacy = test?.log?.app?.privacy;
    let warning: string | undefined;
    afterFinds(privacy, (found) => {
      if (warning) return;
      const call = this.#newCall();
      warning = call.withdraw(this.#repeat, this.#origin(found), this.#host());
      call.free();
      if (warning) warnIn(warning, test?.title, privacy);
    });
  }

  replayed(): Response | undefined {
    const stored = this.#call.replay(this.#repeat, plainHost);
    if (!stored) return undefined;
    this.#call.free();
    this.#begin(stored.used);
    this.#withdrawIfFound();
    return replay(stored.reply, this.request.url, this.request.signal);
  }

  /**
   * Only one worker at a time sends a request. If two did, one's reply would be overwritten, and
   * the calls that it went on to make would never be made again.
   */
  sent(): Promise<Response> {
    const origin = this.#origin(this.caller.test?.log?.app?.privacy.found ?? []);
    const sending = this.#call.sending(this.#repeat, origin, plainHost);
    return new Promise((resolve, reject) => {
      let relayed: Relay | undefined;
      const work = async (): Promise<void> => {
        const stored = this.replayed();
        if (stored) return resolve(stored);
        sending.noteSent(plainHost);
        const [start, end] = [clock.now(), this.#begin(this.#call.unanswered(undefined, true))];
        const latencyMs = (): number => Math.round(clock.now() - start);
        const live = await this.caller.send(this.request.init).catch((error: unknown) => {
          end(this.#call.unanswered(latencyMs(), this.request.signal?.aborted ?? false));
          throw error;
        });
        if (!live.ok) {
          end(this.#call.unanswered(latencyMs(), false));
          this.giveUp();
          return resolve(live);
        }
        resolve((relayed = relay(live, this.request.signal)).response);
        end(this.#keep(sending, live, await relayed.copy, latencyMs()));
      };
      const path = sending.path();
      const isLocked = path !== undefined && isAllowed("write", path);
      (isLocked ? withLock(`${path}.lock`, work) : work()).then(
        () => relayed?.finish(),
        (error: Error) => (relayed ? relayed.finish(this.#failed(error)) : reject(error)),
      );
    });
  }

  #begin(begun: AppCall): (ended: AppCall) => void {
    return this.caller.test?.log?.app?.beginCall(begun) ?? (() => {});
  }

  /** The client's next try is then the same repeat. */
  giveUp(): void {
    this.#taken.delete(this.#repeat);
  }

  #failed(thrown: unknown): unknown {
    const error = toError(thrown);
    failTest(error, this.caller.test);
    return error;
  }

  #keep(
    sending: Sending,
    live: Response,
    { bytes, end }: Awaited<Relay["copy"]>,
    latencyMs: number,
  ): AppCall {
    const [{ test }, host] = [this.caller, this.#host()];
    const app = test?.log?.app;
    const { status, statusText, headers } = live;
    const contentType = headers.get("content-type") ?? "";
    const found = app?.privacy.found ?? [];
    const received = { status, statusText, contentType, latencyMs, end, found };
    let isRefused = false;
    const keep = (): Kept => {
      const kept = sending.keep(received, bytes, host);
      if (kept.warning) warnIn(kept.warning, test?.title, app?.privacy);
      isRefused = Boolean(kept.warning);
      return kept;
    };
    const { used, failed } = keep();
    if (failed) this.giveUp();
    // Within a test, the stored request is redacted again too.
    if (app) afterFinds(app.privacy, () => isRefused || keep());
    else if (!isRefused) this.#withdrawIfFound();
    return used;
  }
}

/** An app may catch the error and answer with a fallback, which must not be judged as its reply. */
function failTest(error: unknown, test: TestScope | undefined): void {
  if (test) void test.watch(Promise.reject(error as Error));
  else if (readEnv("NODE_TEST_CONTEXT")) void Promise.reject(error as Error);
}

/** OpenAI's and Anthropic's clients would retry a thrown error, and then say "Connection error". */
function asResponse({ code, message }: AdjudgeError, { headers }: Outgoing): Response | undefined {
  if (!new globalThis.Headers(headers).has("x-stainless-retry-count")) return undefined;
  const init = { status: 400, headers: { "x-should-retry": "false" } };
  return globalThis.Response.json({ error: { type: code, code, message } }, init);
}

export async function answer(
  input: RequestInfo | URL,
  init: RequestInit,
  caller: Caller,
): Promise<Response> {
  const request = await readRequest(input, init);
  // OpenAI's client tries its `fetch` out on a `data:` URL.
  if (!request.url.startsWith("http")) return caller.send(request.init);
  request.signal?.throwIfAborted();
  let exchange: Exchange | undefined;
  try {
    exchange = new Exchange(request, caller);
    return exchange.replayed() ?? (await exchange.sent());
  } catch (thrown) {
    exchange?.giveUp();
    const error = request.signal?.aborted ? thrown : toError(thrown);
    if (!(error instanceof AdjudgeError)) throw error;
    failTest(error, caller.test);
    const response = asResponse(error, request);
    if (response) return response;
    throw error;
  }
}
