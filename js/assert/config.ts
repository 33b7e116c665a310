import { rethrow } from "../host/error.js";
import { plainHost } from "../host/host.js";
import { describeConfig } from "./own-judge.js";
import { shared } from "../host/shared.js";
import { toData } from "./values.js";
import { type JudgeConfig, core } from "../host/wasm/core.js";

const state = shared("config", (): { config: JudgeConfig } => ({ config: {} }));

/**
 * Sets the judge configuration for all later assertions, replacing what an earlier call set.
 * A matcher's own `config` option wins over it, field by field.
 *
 * @example
 * configure({ openaiBaseUrl: "http://localhost:11434/v1", primaryModel: "llama3.3" });
 */
export function configure(config: JudgeConfig = {}): void {
  try {
    core().validateConfig(toData(describeConfig(config)), plainHost);
  } catch (thrown) {
    rethrow(thrown);
  }
  state.config = { ...config };
}

export function currentConfig(): JudgeConfig {
  return state.config;
}

/** A runner's levels and then `configure`'s, as the core reads them. */
export function configsOf(scope: { configs?: JudgeConfig[] } | undefined): unknown[] {
  return [...(scope?.configs ?? []), state.config].map((each) => toData(describeConfig(each)));
}

/** The configuration as the core reads it. */
export function currentConfigData(): unknown {
  return toData(describeConfig(state.config));
}
