import type { Request, Evaluation, Host, JudgeConfig } from "#wasm/core";
import { currentConfig } from "./config.js";
import { atCallSite, rethrow, toError } from "./error.js";
import { type Clock, createHost } from "./host.js";
import type { Matcher } from "./matcher.js";
import { describeConfig, fetchFrom } from "./own-judge.js";
import { toData, toText } from "./values.js";
import { warn } from "./warn.js";
import { core } from "./wasm.js";

/** One use of a matcher. */
export interface Call {
  name: string;
  matcher: Matcher;
  received: unknown;
  args: unknown[];
  negated: boolean;
}

/** Follows one call to its end. */
export interface Witness {
  asked(request: Request): void;
  answered(evaluation: Evaluation): void;
  failed(error: unknown): void;
}

/** What a runner knows about the test that a call belongs to. */
export interface Scope {
  /** The runner's own configuration, least specific first. `configure` wins over it. */
  configs?: JudgeConfig[];
  signal?: AbortSignal;
  /** The test's name, for warnings. */
  title?: string;
  /** Which repetition of the test this is, from 0. */
  sample?: number;
  /** Keeps every call for the run record. */
  log?: { witness(call: Call): Witness };
  /** The dashboard's thresholds, by kind of check. */
  thresholds?: Record<string, number>;
  time?: Clock;
  /** The call to judge in place of `call`, if anything must be waited for first. */
  ready?(call: Call): Promise<Call> | undefined;
  /** Stands between the core and the outside world, for a check that may ask a judge. */
  adaptHost?: (host: Host) => Host;
}

function prepare(call: Call, scope: Scope): [Request, Host] {
  const output = toText(call.received, `value given to ${call.name}`);
  const { check, options, callback } = call.matcher.plan(output, ...(call.args as never[]));
  const configs = [...(scope.configs ?? []), currentConfig()];
  const layers = [...configs, options?.config];
  const judge = layers.findLast((config) => config?.judge)?.judge;
  const fetch = judge ? fetchFrom(judge) : layers.findLast((config) => config?.fetch)?.fetch;
  const request = toData({
    matcher: call.name,
    check,
    options: options?.config ? { ...options, config: describeConfig(options.config) } : options,
    configs: configs.map(describeConfig),
    negated: call.negated,
    sample: scope.sample,
    remote: scope.thresholds?.[check.kind],
    structured: typeof call.received !== "string",
  });
  const host = createHost({
    fetch,
    onProgress: layers.findLast((config) => config?.onProgress)?.onProgress,
    signal: scope.signal,
    time: scope.time,
    callback: (argument) => callback?.(argument, call.received),
  });
  return [request as Request, host];
}

function announce(evaluation: Evaluation, { title }: Scope, witness?: Witness): Evaluation {
  witness?.answered(evaluation);
  for (const warning of evaluation.warnings) warn(title ? `${warning}\n  in ${title}` : warning);
  return evaluation;
}

function evaluateSync(call: Call, scope: Scope): Evaluation {
  const witness = scope.log?.witness(call);
  try {
    const [request, host] = prepare(call, scope);
    witness?.asked(request);
    return announce(core().evaluateSync(request, host), scope, witness);
  } catch (thrown) {
    witness?.failed(toError(thrown));
    rethrow(thrown);
  }
}

async function evaluateAsync(call: Call, scope: Scope, ready?: Promise<Call>): Promise<Evaluation> {
  const witness = scope.log?.witness(call);
  try {
    const [request, host] = prepare(ready ? await ready : call, scope);
    witness?.asked(request);
    const { judges } = await import("./judge-wasm.js");
    const adapted = scope.adaptHost?.(host) ?? host;
    return announce(await judges().evaluate(request, adapted), scope, witness);
  } catch (thrown) {
    witness?.failed(toError(thrown));
    rethrow(thrown);
  }
}

/** Evaluates `call` and hands the result to `finish`: at once if there is nothing to wait for. */
export function evaluate<T>(
  call: Call,
  scope: Scope,
  finish: (evaluation: Evaluation) => T,
): T | Promise<T> {
  const ready = scope.ready?.(call);
  if (call.matcher.sync && !ready) return finish(evaluateSync(call, scope));
  const callSite = new Error();
  return evaluateAsync(call, scope, ready)
    .then(finish)
    .catch((error: unknown) => {
      throw atCallSite(error, callSite);
    });
}
