import { tagOf } from "./values.js";

const isPattern = (entry: unknown): entry is RegExp => tagOf(entry) === "RegExp";

/** Parts an `allow` option into what the core reads, and a test for its patterns, if it has any. */
export function splitAllowed(allow: unknown): {
  values: unknown;
  patterns?: string[];
  matches?: (value: string) => boolean;
} {
  const entries: unknown[] = Array.isArray(allow) ? allow : [];
  const patterns = entries.filter(isPattern);
  if (patterns.length === 0) return { values: allow };
  return {
    values: entries.filter((entry) => !isPattern(entry)),
    patterns: patterns.map(String),
    // Unlike `test`, `search` keeps no state in a pattern with the `g` flag.
    matches: (value) => patterns.some((pattern) => value.search(pattern) >= 0),
  };
}
