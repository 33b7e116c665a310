// The matcher table as runners use it, so that none of them names a matcher.
import type { Verdict } from "#wasm/core";
import type { Matcher } from "../core/matcher.js";
import * as table from "../matchers/index.js";

type Table = typeof table;
export type MatcherName = keyof Table;

/** Every matcher as a method. The judged ones must be awaited. */
export type Matchers<SyncResult = Verdict> = {
  [Name in keyof Table]: Table[Name] extends Matcher<infer Arguments, infer Sync>
    ? (...args: Arguments) => Sync extends true ? SyncResult : Promise<Verdict>
    : never;
};

export function mapMatchers<T>(
  convert: (name: MatcherName, matcher: Matcher) => T,
): Record<MatcherName, T> {
  const entries = Object.entries(table) as [MatcherName, Matcher][];
  const converted = entries.map(([name, matcher]) => [name, convert(name, matcher)]);
  return Object.fromEntries(converted) as Record<MatcherName, T>;
}
