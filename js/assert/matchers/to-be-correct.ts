import { AdjudgeError } from "../../host/error.js";
import { defineMatcher, type MatcherOptions } from "../matcher.js";

export interface CorrectOptions extends MatcherOptions {
  /** What was asked. Default: the user's last message in a chat, or else an eval's input. */
  question?: string;
}

/**
 * Passes when the output gives the answer that `reference` gives. The output may say more, and
 * the reference may be a bare name, number or phrase.
 *
 * @example
 * await expect(reply).toBeCorrect("Canberra", { question: "What is Australia's capital?" });
 */
export const toBeCorrect = defineMatcher(
  (output: string, reference: string | number, options?: CorrectOptions) => {
    if (typeof reference === "number" && !Number.isFinite(reference))
      throw new AdjudgeError("invalid_argument", `The reference of toBeCorrect is ${reference}.`);
    const text = typeof reference === "number" ? String(reference) : reference;
    const check = { kind: "correct" as const, output, reference: text };
    if (options?.question === undefined) return { check, options };
    // It joins the check, so that it is recorded as an argument.
    const { question, ...rest } = options;
    return { check: { ...check, question }, options: rest };
  },
);
