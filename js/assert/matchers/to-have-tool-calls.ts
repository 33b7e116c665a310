import { AdjudgeError } from "../../host/error.js";
import type { ExpectedCall, ToolCallsCheck } from "../../host/wasm/core.js";
import { defineSyncMatcher, type MatcherOptions } from "../matcher.js";
import { Patterns } from "../patterns.js";

export type ToolCallsOptions = MatcherOptions & Pick<ToolCallsCheck, "ordered" | "exact">;

type Expected = string | ExpectedCall;

/**
 * Passes when a reply or conversation holds these calls. Under `.not`, it must hold none of them.
 *
 * @example
 * expect(response).toHaveToolCalls(["search", { name: "weather", args: { city: /oslo/i } }]);
 */
export const toHaveToolCalls = defineSyncMatcher(
  (output: string, expected: Expected | readonly Expected[], options?: ToolCallsOptions) => {
    const patterns = new Patterns();
    const calls = [expected].flat().map((call, index): ExpectedCall => {
      if (typeof call === "string") return { name: call };
      if (call?.args === undefined) return call;
      if (call.args !== null)
        return { ...call, args: patterns.extract(call.args, [String(index), "args"]) as object };
      throw new AdjudgeError(
        "invalid_argument",
        "`args` is null. Leave it out to allow any arguments.",
      );
    });
    return {
      check: { kind: "toolCalls", output, calls, patterns: patterns.paths },
      options,
      testPattern: patterns.test,
    };
  },
);
