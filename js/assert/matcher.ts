import type { AnyCheck, Host, JudgeConfig, Turns, Verdict } from "../host/wasm/core.js";

export interface MatcherOptions {
  /** What it takes to pass. For a judged check, the minimum score from 0 to 1. Default: 0.7. */
  threshold?: number;
  /** Of a conversation: its last turn, each turn alone, or all turns as one. */
  turns?: Turns;
  /** Judge configuration for this assertion alone. */
  config?: JudgeConfig;
}

/** What a matcher asks the core to do. */
export interface Plan {
  check: AnyCheck;
  options: MatcherOptions | undefined;
  /** What the user gave for those of the check's fields that may be read from a reply. */
  values?: Record<string, unknown>;
  testPattern?: Host["testPattern"];
  /** A function that the check may call, such as the user's embeddings. */
  callback?: (argument: never, received: unknown) => Promise<unknown>;
  /** Gives the verdict if the core can tell, without a whole request, that the check passes. */
  shortcut?: (negated: boolean, langsmith: boolean) => Verdict | undefined;
}

export interface Matcher<Arguments extends unknown[] = never[], Sync extends boolean = boolean> {
  sync: Sync;
  plan: (output: string, ...args: Arguments) => Plan;
  /** The texts among the arguments that nothing may show. They go in the check's field `secret`. */
  secrets?: (args: unknown[]) => string[];
  hasTwoMeanings?: boolean;
}

/** A matcher that may ask a judge, and so must be awaited. */
export function defineMatcher<Arguments extends unknown[]>(
  plan: (output: string, ...args: Arguments) => Plan,
): Matcher<Arguments, false> {
  return { sync: false, plan };
}

/** A matcher that the core decides on its own, at once. */
export function defineSyncMatcher<Arguments extends unknown[]>(
  plan: (output: string, ...args: Arguments) => Plan,
): Matcher<Arguments, true> {
  return { sync: true, plan };
}

/** Marks a matcher whose `threshold` is a least similarity, but in LangSmith a greatest distance. */
export function withTwoMeanings<Marked extends Matcher>(matcher: Marked): Marked {
  return { ...matcher, hasTwoMeanings: true };
}
