import type { ExpectedCall, ToolCallsCheck } from "#wasm/core";
import { defineSyncMatcher, type MatcherOptions } from "../core/matcher.js";

export type ToolCallsOptions = MatcherOptions & Pick<ToolCallsCheck, "ordered" | "exact">;

/**
 * Passes when a response or transcript from OpenAI, Anthropic or the AI SDK holds these calls.
 *
 * @example
 * expect(response).toHaveToolCalls([{ name: "weather", args: { city: "Oslo" } }]);
 */
export const toHaveToolCalls = defineSyncMatcher(
  (output: string, calls: readonly ExpectedCall[], options?: ToolCallsOptions) => ({
    check: { kind: "toolCalls", output, calls: [calls].flat() },
    options,
  }),
);
