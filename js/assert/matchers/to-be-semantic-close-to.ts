import type { SemanticCloseCheck } from "../../host/wasm/core.js";
import { defineMatcher, type MatcherOptions, withTwoMeanings } from "../matcher.js";
import { toText } from "../values.js";

type Embed = (text: string) => ArrayLike<number> | Promise<ArrayLike<number>>;

/** A function from a text to its vector, or a LangChain-style object that has one. */
export type Embeddings = Embed | { embedQuery: Embed };

export interface SemanticCloseOptions
  extends MatcherOptions, Pick<SemanticCloseCheck, "minSimilarity" | "maxDistance" | "algorithm"> {
  /** Used in place of the offline embedding model. */
  embeddings?: Embeddings;
}

async function embed(embeddings: Embeddings, text: string): Promise<number[]> {
  if (typeof embeddings === "function") return Array.from(await embeddings(text));
  if (typeof embeddings.embedQuery === "function")
    return Array.from(await embeddings.embedQuery(text));
  throw new Error("it must be a function, or an object with an embedQuery method.");
}

/**
 * Passes when the cosine similarity of the two texts' embeddings reaches `threshold`
 * (default 0.85). It measures topic and wording; `toSemanticMatch` checks the facts.
 * In `adjudge/langsmith`, `threshold` is the greatest distance instead (default 0.2).
 *
 * @example
 * await expect(reply).toBeSemanticCloseTo("Your parcel is on its way.");
 */
export const toBeSemanticCloseTo = withTwoMeanings(
  defineMatcher((output: string, expected: string, options?: SemanticCloseOptions) => {
    const embeddings = options?.embeddings;
    return {
      check: { kind: "semanticClose", output, reference: toText(expected, "expected text") },
      // A client object holds keys and cycles, and the core needs only to know that it is there.
      options: embeddings ? { ...options, embeddings: true } : options,
      values: { reference: expected },
      callback:
        embeddings &&
        ((texts: string[]) => Promise.all(texts.map((text) => embed(embeddings, text)))),
    };
  }),
);
