// The matcher table as runners use it, so that none of them names a matcher.
import type { Verdict } from "../host/wasm/core.js";
import { AdjudgeError } from "../host/error.js";
import type { Matcher } from "./matcher.js";
import type { RubricOptions } from "./matchers/to-satisfy-rubric.js";
import { shared } from "../host/shared.js";
import * as table from "./matchers/index.js";

type Table = typeof table;

/** The type of a matcher made by `defineJudge`. */
export type JudgeMatcher = (options?: RubricOptions) => Promise<Verdict>;

/** Declare your own matchers here, and every runner's `expect` knows them. */
// eslint-disable-next-line @typescript-eslint/no-empty-object-type
export interface CustomMatchers {}

/** Every matcher as a method. The judged ones must be awaited. */
export type Matchers<SyncResult = Verdict> = CustomMatchers & {
  [Name in keyof Table]: Table[Name] extends Matcher<infer Arguments, infer Sync>
    ? (...args: Arguments) => Sync extends true ? SyncResult : Promise<Verdict>
    : never;
};

export type MatcherName = keyof Matchers;

type Listener = (name: MatcherName, matcher: Matcher) => void;

const custom = shared("matchers", () => ({
  table: new Map<string, Matcher>(),
  listeners: [] as Listener[],
}));

/** Converts every matcher, and later each one that the user defines. */
export function mapMatchers<T>(
  convert: (name: MatcherName, matcher: Matcher) => T,
): Record<MatcherName, T> {
  const converted = {} as Record<MatcherName, T>;
  const add: Listener = (name, matcher) => void (converted[name] = convert(name, matcher));
  for (const [name, matcher] of [...Object.entries(table), ...custom.table]) {
    add(name as MatcherName, matcher);
  }
  custom.listeners.push(add);
  return converted;
}

/** Defining a name again replaces it, as watch mode and shared workers do. */
export function addMatcher(name: string, matcher: Matcher): void {
  const isReserved =
    name in table || name in Object.prototype || ["not", "then", "of", "named"].includes(name);
  if (typeof name !== "string" || !/^[a-z]\w*$/i.test(name) || isReserved) {
    const problem = `${JSON.stringify(name)} cannot name a matcher. Choose an unused one, such as "toBeOnBrand".`;
    throw new AdjudgeError("invalid_argument", problem);
  }
  custom.table.set(name, matcher);
  for (const listener of custom.listeners) listener(name as MatcherName, matcher);
}
