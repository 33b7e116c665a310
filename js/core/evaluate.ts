import type { Request, Evaluation, Host, JudgeConfig } from "#wasm/core";
import { currentConfig } from "./config.js";
import { rethrow } from "./error.js";
import { createHost } from "./host.js";
import type { Matcher } from "./matcher.js";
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

/** What a runner knows about the test that a call belongs to. */
export interface Scope {
  /** The runner's own configuration, least specific first. `configure` wins over it. */
  configs?: JudgeConfig[];
  signal?: AbortSignal;
  /** The test's name, for warnings. */
  title?: string;
}

function prepare(call: Call, scope: Scope): [Request, Host] {
  const output = toText(call.received, `value given to ${call.name}`);
  const { check, options, callback } = call.matcher.plan(output, ...(call.args as never[]));
  const configs = [...(scope.configs ?? []), currentConfig()];
  const fetch = [...configs, options?.config].findLast((config) => config?.fetch)?.fetch;
  const request = toData({ matcher: call.name, check, options, configs, negated: call.negated });
  return [request as Request, createHost({ fetch, callback, signal: scope.signal })];
}

function announce(evaluation: Evaluation, { title }: Scope): Evaluation {
  for (const warning of evaluation.warnings) warn(title ? `${warning}\n  in ${title}` : warning);
  return evaluation;
}

function evaluateSync(call: Call, scope: Scope): Evaluation {
  try {
    return announce(core().evaluateSync(...prepare(call, scope)), scope);
  } catch (thrown) {
    rethrow(thrown);
  }
}

async function evaluateAsync(call: Call, scope: Scope): Promise<Evaluation> {
  try {
    return announce(await core().evaluate(...prepare(call, scope)), scope);
  } catch (thrown) {
    rethrow(thrown);
  }
}

/** Evaluates `call` and hands the result to `finish`: at once if its matcher is synchronous. */
export function evaluate<T>(
  call: Call,
  scope: Scope,
  finish: (evaluation: Evaluation) => T,
): T | Promise<T> {
  if (call.matcher.sync) return finish(evaluateSync(call, scope));
  // After an await, the stack no longer shows the line of the test that made the assertion.
  const callSite = new Error();
  return evaluateAsync(call, scope)
    .then(finish)
    .catch((error: unknown) => {
      if (error instanceof Error) {
        const frames = callSite.stack?.replace(/^Error.*\n/, "") ?? "";
        error.stack = `${error.name}: ${error.message}\n${frames}`;
      }
      throw error;
    });
}
