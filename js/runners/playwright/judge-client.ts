// The hosted judge chain and the price table, for users' own prompts.
import { currentConfig } from "../../assert/config.js";
import { rethrow } from "../../host/error.js";
import { evaluate } from "../../assert/evaluate.js";
import type { Clock } from "../../host/host.js";
import { defineMatcher } from "../../assert/matcher.js";
import { toData } from "../../assert/values.js";
import { type JudgeConfig, core } from "../../host/wasm/core.js";
import { currentTest } from "../../assert/scope.js";
import type { FailureReason, TokenUsage } from "./types.js";

export interface JudgeAnswer {
  /** The score is null when every judge had an outage. */
  response: { score: number | null; reasoning: string };
  model: string;
  latencyMs: number;
  fallbackUsed: boolean;
  failureReason: FailureReason;
  backoffMs: number;
  usage?: TokenUsage;
  costUsd?: number;
}

export interface JudgeEvaluator {
  evaluate(systemPrompt: string, userPrompt: string): Promise<JudgeAnswer>;
}

const matcher = defineMatcher((output: string, system: string, config: JudgeConfig) => ({
  check: { kind: "prompt", output, system },
  options: { config },
}));

/**
 * Asks the hosted judges a question of your own, with the matchers' retries and fallback.
 *
 * @example
 * const { response } = await new JudgeClient().evaluate("Rate the haiku from 0 to 1.", haiku);
 */
export class JudgeClient implements JudgeEvaluator {
  // Private, so that printing a client shows no key.
  readonly #config: JudgeConfig;
  readonly #clock: Clock | undefined;

  constructor(config: JudgeConfig = {}, clock?: Clock) {
    this.#config = config;
    this.#clock = clock;
  }

  /** The judge must answer `{ "reasoning": string, "score": number }`. */
  async evaluate(systemPrompt: string, userPrompt: string): Promise<JudgeAnswer> {
    const test = currentTest();
    const args = [systemPrompt, this.#config];
    const call = { name: "JudgeClient", matcher, received: userPrompt, args, negated: false };
    const { configs, admit, signal, title } = test ?? {};
    // Whoever asks a question of their own twice expects two answers, unless they set `cache`.
    const scope = {
      configs: [{ cache: false }, ...(configs ?? [])],
      admit,
      signal,
      title,
      time: this.#clock,
    };
    const asked = Promise.resolve(evaluate(call, scope, ({ verdict }) => verdict));
    const verdict = await (test?.track(asked) ?? asked);
    const { score, reasoning, judge, latencyMs, fallbackUsed, backoffMs, usage, costUsd } = verdict;
    return {
      response: { score, reasoning },
      model: judge,
      latencyMs,
      fallbackUsed,
      failureReason: verdict.failureReason ?? null,
      backoffMs,
      ...(usage && { usage }),
      ...(costUsd !== undefined && { costUsd }),
    };
  }
}

/** What `usage` costs on `model` in US dollars, or null if its price is unknown. */
export function calculateCostUsd(
  model: string,
  usage: TokenUsage,
  pricing = currentConfig().pricing,
): number | null {
  try {
    return core().costUsd(toData(model), toData(usage), toData({ pricing }));
  } catch (thrown) {
    rethrow(thrown);
  }
}
