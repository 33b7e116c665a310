import { AdjudgeError } from "../../host/error.js";
import type { RubricCheck } from "../../host/wasm/core.js";
import { type Context, contextOf } from "../context.js";
import { defineMatcher, type MatcherOptions } from "../matcher.js";
import { toText } from "../values.js";

export interface RubricOptions extends MatcherOptions, Pick<RubricCheck, "weights" | "examples"> {
  /** A good answer, which the criteria may refer to. */
  reference?: string | object;
  /** What the output should be based on. */
  context?: Context;
  /** What the output answers. */
  question?: string;
}

/**
 * Passes when the output meets every criterion, or with `weights`, enough of them.
 * It needs a hosted or local judge.
 *
 * @example
 * await expect(reply).toSatisfyRubric(["apologises once", "offers a next step"]);
 */
export const toSatisfyRubric = defineMatcher(
  (output: string, criteria: string | readonly string[], options?: RubricOptions) => {
    const check = { kind: "rubric" as const, output, criteria: [criteria].flat() };
    // What is not an object goes as it is, for the core to refuse.
    if (typeof options !== "object" || !options || Array.isArray(options))
      return { check, options };
    // JSON would drop it, and the judge would rule without a text that the criteria rest on.
    for (const name of ["reference", "context", "question"] as const) {
      if (name in options && (options[name] ?? null) === null) {
        const problem = `The rubric's \`${name}\` is ${options[name] === undefined ? "undefined" : "null"}.`;
        throw new AdjudgeError("invalid_argument", `${problem} Give it a value, or leave it out.`);
      }
    }
    // These texts join the check, so that they are read and recorded as arguments are.
    const { reference, context, question, ...rest } = options;
    const { values, ...passages } = context === undefined ? { values: {} } : contextOf(context);
    const answer = reference === undefined ? undefined : toText(reference, "reference");
    return {
      check: { ...check, ...passages, question, reference: answer },
      options: rest,
      values: { ...values, reference },
    };
  },
);
