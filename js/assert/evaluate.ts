import { currentConfig, currentConfigData } from "./config.js";
import { toError } from "../host/error.js";
import { createHost } from "../host/host.js";
import { atUsersLine, callSite } from "../host/stack.js";
import type { Plan } from "./matcher.js";
import type { Call, Scope, Witness } from "./scope.js";
import { describeConfig, fetchFrom } from "./own-judge.js";
import { isStream, readStream, streamLimits } from "./streams.js";
import { formOf, toData, toText } from "./values.js";
import { warnIn } from "./privacy.js";
import {
  type Request,
  type Evaluation,
  type Host,
  type JudgeConfig,
  core,
} from "../host/wasm/core.js";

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
  const { check, options, callback, testPattern } = plan;
  const values = Object.entries({ ...plan.values, output: call.received });
  const configs = [...(scope.configs ?? []), currentConfig()];
  if (!call.matcher.sync) scope.admit?.(call.name, [...configs, options?.config]);
  const { judge, fetch, onProgress } = functionsOf([...configs, options?.config]);
  const request = toData({
    matcher: call.name,
    check,
    options: options?.config ? { ...options, config: describeConfig(options.config) } : options,
    configs: configs.map(describeConfig),
    negated: call.negated,
    langsmith: call.langsmith,
    sample: scope.sample,
    remote: scope.thresholds?.[check.kind],
    forms: Object.fromEntries(values.map(([field, value]) => [field, formOf(value)])),
    implicit: call.implicit,
    input: typeof call.input === "string" ? call.input : undefined,
  }) as Request;
  const inline = (request.options as { config?: unknown } | undefined)?.config;
  const layers = inline ? [...request.configs, inline] : request.configs;
  witness?.asked(request.check, layers, request.forms);
  const host = createHost({
    fetch: fetchFrom(judge) ?? fetch,
    onProgress,
    signal: scope.signal,
    time: scope.time,
    callback: (argument) => callback?.(argument, call.received),
    testPattern,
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
  if (formOf(call.received)) return undefined;
  const verdict = plan.shortcut?.(call.negated, call.langsmith ?? false);
  if (!verdict) return undefined;
  witness?.asked(plan.check, [currentConfigData()]);
  return { verdict, message: "", warnings: [], private: [], legend: [] };
}

function announce(evaluation: Evaluation, { title, log }: Scope, witness?: Witness): Evaluation {
  witness?.answered(evaluation);
  for (const warning of evaluation.warnings) {
    if (evaluation.verdict.exchanges && witness?.show) witness.show(warning, title);
    else warnIn(warning, title, log?.app?.privacy);
  }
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
    const error = toError(thrown);
    witness?.failed(error);
    throw error;
  }
}

async function evaluateAsync(
  call: Call,
  scope: Scope,
  site: Error,
  ready?: Promise<Call>,
): Promise<Evaluation> {
  const [witness, { failures }] = [scope.log?.witness(call), scope];
  try {
    if (ready) call = await ready;
    const [request, host] = prepare(call, planOf(call), scope, witness);
    const { judges } = await import("../host/wasm/judge.js");
    const adapted = scope.adaptHost?.(host) ?? host;
    request.failed = failures?.before(call, site);
    const evaluation = announce(await judges().evaluate(request, adapted), scope, witness);
    failures?.note(call, site, evaluation);
    const { tally, verdict } = evaluation;
    const outage = tally?.inconclusive ? `${call.name}: ${verdict.reasoning}` : undefined;
    if (tally) scope.count?.(tally, outage);
    return evaluation;
  } catch (thrown) {
    const error = toError(thrown);
    witness?.failed(error);
    throw error;
  }
}

/** If the value or the first argument is a stream, the same call with that stream read. */
function readStreams(call: Call, scope: Scope): Promise<Call> | undefined {
  const { received, args } = call;
  if (!isStream(received) && !isStream(args[0])) return undefined;
  const inline = args.map((each) => (each as Plan["options"])?.config);
  const limits = streamLimits(scope, inline);
  const read = async (value: unknown): Promise<[unknown]> => [
    isStream(value) ? await readStream(value, limits) : value,
  ];
  return Promise.all([read(received), read(args[0])]).then(([[received], [first]]) => ({
    ...call,
    received,
    args: args.length > 0 ? args.with(0, first) : args,
  }));
}

/** Evaluates `call` and hands the result to `finish`: at once if there is nothing to wait for. */
export function evaluate<T>(
  call: Call,
  scope: Scope,
  finish: (evaluation: Evaluation) => T,
  site?: Error,
): T | Promise<T> {
  const ready =
    scope.ready?.(call)?.then((call) => readStreams(call, scope) ?? call) ??
    readStreams(call, scope);
  if (call.matcher.sync && !ready) return finish(evaluateSync(call, scope));
  // After an await, the stack no longer shows the line of the test that made the assertion.
  site ??= callSite();
  return evaluateAsync(call, scope, site, ready)
    .then(finish)
    .catch((error: unknown) => {
      throw atUsersLine(error, site);
    });
}
