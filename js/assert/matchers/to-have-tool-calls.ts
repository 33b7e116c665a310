import type { ExpectedCall, ToolCallsCheck } from "../../host/wasm/core.js";
import { defineSyncMatcher, type MatcherOptions } from "../matcher.js";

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
