import { type Context, contextOf } from "../context.js";
import { defineMatcher, type MatcherOptions } from "../matcher.js";

/**
 * Passes when every claim has a citation, and every citation points at a passage that supports
 * its sentence. Passages are texts, `{ id, text }`, documents, or a reply's tool results.
 *
 * @example
 * await expect("Returns are free [1].").toCiteSources(["You can return any item for free."]);
 */
export const toCiteSources = defineMatcher(
  (output: string, passages: Context, options?: MatcherOptions) => {
    const { context, values } = contextOf(passages);
    // As `sources`, documents are read with their ids.
    const sources = values.context ? context[0] : undefined;
    return {
      check: { kind: "citations", output, context, sources },
      options,
      values: { sources: values.context },
    };
  },
);
