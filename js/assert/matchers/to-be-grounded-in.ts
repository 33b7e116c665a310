import { defineMatcher, type MatcherOptions } from "../matcher.js";
import { formOf, toText } from "../values.js";

/** A text, a list of texts or of LangChain documents, or a reply whose tool results are the passages. */
export type Context = string | object;

/**
 * Passes when every claim in the output is backed by `context`.
 *
 * @example
 * await expect(answer).toBeGroundedIn(retrievedPassages);
 */
export const toBeGroundedIn = defineMatcher(
  (output: string, context: Context, options?: MatcherOptions) => {
    const passages = [context].flat();
    if (!passages.some(formOf)) {
      return { check: { kind: "grounded", output, context: passages as string[] }, options };
    }
    const json = toText(context, "context");
    return { check: { kind: "grounded", output, context: [json] }, options, values: { context } };
  },
);
