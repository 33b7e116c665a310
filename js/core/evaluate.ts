import type { Request, Evaluation, Host, JudgeConfig } from "#wasm/core";
import { currentConfig, currentConfigData } from "./config.js";
import { atCallSite, rethrow, toError } from "./error.js";
import { type Clock, createHost } from "./host.js";
import type { Matcher, Plan } from "./matcher.js";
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
  asked(check: Request["check"], configs: unknown[]): void;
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

type Functions = Pick<JudgeConfig, "judge" | "fetch" | "onProgress">;

/** The settings that cannot cross into the core, which merges the others. */
function functionsOf(layers: (JudgeConfig | undefined)[]): Functions {
  const chosen: Functions = {};
  for (const layer of layers) {
    chosen.judge = layer?.judge || chosen.judge;
    chosen.fetch = layer?.fetch || chosen.fetch;
    chosen.onProgress = layer?.onProgress || chosen.onProgress;
  }
  return chosen;
}

function planOf({ name, matcher, received, args }: Call): Plan {
  return matcher.plan(toText(received, `value given to ${name}`), ...(args as never[]));
}

function prepare(call: Call, plan: Plan, scope: Scope, witness?: Witness): [Request, Host] {
  const { check, options, callback } = plan;
  const configs = [...(scope.configs ?? []), currentConfig()];
  const { judge, fetch, onProgress } = functionsOf([...configs, options?.config]);
  const request = toData({
    matcher: call.name,
    check,
    options: options?.config ? { ...options, config: describeConfig(options.config) } : options,
    configs: configs.map(describeConfig),
    negated: call.negated,
    sample: scope.sample,
    remote: scope.thresholds?.[check.kind],
    structured: typeof call.received !== "string",
  }) as Request;
  const inline = (request.options as { config?: unknown } | undefined)?.config;
  witness?.asked(request.check, inline ? [...request.configs, inline] : request.configs);
  const host = createHost({
    fetch: judge ? fetchFrom(judge) : fetch,
    onProgress,
    signal: scope.signal,
    time: scope.time,
    callback: (argument) => callback?.(argument, call.received),
  });
  return [request, host];
}

function byShortcut(
  call: Call,
  plan: Plan,
  scope: Scope,
  witness?: Witness,
): Evaluation | undefined {
  // Only a whole request validates a runner's configuration, or applies a remote threshold.
  if (scope.configs || scope.thresholds?.[plan.check.kind] !== undefined) return undefined;
  const verdict = plan.shortcut?.(call.negated);
  if (!verdict) return undefined;
  witness?.asked(plan.check, [currentConfigData()]);
  return { verdict, message: "", warnings: [], private: [], legend: [] };
}

function announce(evaluation: Evaluation, { title }: Scope, witness?: Witness): Evaluation {
  witness?.answered(evaluation);
  for (const warning of evaluation.warnings) warn(title ? `${warning}\n  in ${title}` : warning);
  return evaluation;
}

function evaluateSync(call: Call, scope: Scope): Evaluation {
  const witness = scope.log?.witness(call);
  try {
    const plan = planOf(call);
    const evaluation =
      byShortcut(call, plan, scope, witness) ??
      core().evaluateSync(...prepare(call, plan, scope, witness));
    return announce(evaluation, scope, witness);
  } catch (thrown) {
    witness?.failed(toError(thrown));
    rethrow(thrown);
  }
}

async function evaluateAsync(call: Call, scope: Scope, ready?: Promise<Call>): Promise<Evaluation> {
  const witness = scope.log?.witness(call);
  try {
    if (ready) call = await ready;
    const [request, host] = prepare(call, planOf(call), scope, witness);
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
