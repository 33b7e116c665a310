import { configsOf } from "../assert/config.js";
import { type AppLog, currentTest, type TestScope } from "../assert/scope.js";
import { isStream, readStream, streamLimits } from "../assert/streams.js";
import { isThenable, toData, toText } from "../assert/values.js";
import { AdjudgeError, rethrow } from "../host/error.js";
import { clock } from "../host/natives.js";

export interface UsageOptions {
  /** The model to price it by, if the result names none or names another. */
  model?: string;
  /** How long it took, if you timed it yourself. */
  latencyMs?: number;
}

/** The messages that each sample has counted, since a chat's later results hold them again. */
const counted = new WeakMap<AppLog, Set<string>>();

async function log<T>(
  given: T | PromiseLike<T>,
  options: UsageOptions | undefined,
  test: TestScope,
  app: AppLog,
): Promise<T> {
  const start = clock.now();
  const result = await given;
  const whole = isStream(result) ? await readStream(result, streamLimits(test)) : result;
  const timed = isThenable(given) ? { latencyMs: Math.round(clock.now() - start) } : {};
  const json = toText(whole, "result given to logUsage");
  const { judges } = await import("../host/wasm/judge.js");
  const seen = counted.get(app) ?? new Set();
  counted.set(app, seen);
  try {
    const all = toData({ ...timed, ...options });
    for (const [call, id] of judges().loggedCalls(json, all, configsOf(test), [...seen])) {
      if (id) seen.add(id);
      app.beginCall(call)(call);
    }
  } catch (thrown) {
    rethrow(thrown);
  }
  return result;
}

/**
 * Notes the tokens and cost of an SDK's result on the running test, and gives the result back.
 * Given the promise of a result, it notes the latency too.
 *
 * @example
 * const { text } = await logUsage(generateText({ model, prompt }));
 */
export function logUsage<T>(result: T | PromiseLike<T>, options?: UsageOptions): Promise<T> {
  const test = currentTest();
  const app = test?.log?.app;
  if (app) return test.watch(log(result, options, test, app));
  const problem = "logUsage was called outside a test, so there is nothing to attach it to.";
  throw new AdjudgeError("invalid_argument", `${problem} Call it in a test or its hooks.`);
}
