// Lets each entry give a matcher's arguments its own meaning, with no global state. The meaning
// travels on the assertions that the entry's `expect` makes. Vitest's own `expect` belongs to no
// entry, and takes the meaning of the test that it is used in.
import { chai } from "vitest";
import { LANGSMITH } from "../../assert/extend.js";
import type { Matcher } from "../../assert/matcher.js";
import * as matchers from "../../assert/matchers/index.js";
import { AdjudgeError } from "../../host/error.js";
import { shared } from "../../host/shared.js";
import type { Attempt } from "./attempt.js";
import { declarationOf } from "./declarations.js";

type AnyFunction = (...args: unknown[]) => unknown;

export interface Dialect {
  /** Whether the core reads the matchers' options as `langsmith/vitest` would. */
  langsmith?: boolean;
  /** Adapts what is given to `evaluatedBy`. */
  evaluator?: (given: unknown) => unknown;
}

export const NO_DIALECT: Dialect = {};

const FLAG = "adjudge-dialect";

const hasTwoMeanings = (name: string): boolean =>
  (matchers as Record<string, Matcher>)[name]?.hasTwoMeanings ?? false;

const state = shared("vitest.dialects", () => ({
  hasLangsmith: false,
  /** The options of asymmetric matchers, which have no assertion to carry their dialect. */
  meantAsOurs: new WeakSet<object>(),
}));

/** `langsmith/vitest` gave its meaning to Vitest's own `expect`, in every test of the file. */
export function allowBothMeanings(): void {
  state.hasLangsmith = true;
}

function hasThreshold(options: unknown): options is { threshold: number } {
  return typeof (options as { threshold?: unknown } | undefined)?.threshold === "number";
}

/** For a call that has no dialect. */
export function requireOneMeaning(name: string, args: unknown[]): void {
  const [, options] = args;
  if (!state.hasLangsmith || !hasTwoMeanings(name) || !hasThreshold(options)) return;
  if (args.at(-1) === LANGSMITH || state.meantAsOurs.has(options)) return;
  const { threshold } = options;
  throw new AdjudgeError(
    "invalid_argument",
    `${name}: \`threshold\` is a distance in "adjudge/langsmith" and a similarity elsewhere, and ` +
      `here it could be either. Write { maxDistance: ${threshold} } or { minSimilarity: ${threshold} }.`,
  );
}

export function speaking<T extends object>(expect: T, dialect: Dialect): T {
  return new Proxy(expect, {
    apply(target, self, args) {
      const assertion = Reflect.apply(target as AnyFunction, self, args) as object;
      chai.util.flag(assertion, FLAG, dialect);
      return assertion;
    },
    get(target, name) {
      const member = Reflect.get(target, name) as AnyFunction;
      if (name === "soft" || name === "poll" || name === "not") return speaking(member, dialect);
      if (typeof name !== "string" || !(name in matchers)) return member;
      if (dialect.langsmith) return (...args: unknown[]) => member(...args, LANGSMITH);
      if (!hasTwoMeanings(name)) return member;
      return (expected: unknown, ...rest: unknown[]) => {
        if (hasThreshold(rest[0])) state.meantAsOurs.add((rest[0] = { ...rest[0] }));
        return member(expected, ...rest);
      };
    },
  });
}

export function dialectOf(assertion: object, attempt: Attempt | undefined): Dialect {
  const ofTest = attempt && declarationOf(attempt.task).options.adjudgeDialect;
  return (chai.util.flag(assertion, FLAG) ?? ofTest ?? NO_DIALECT) as Dialect;
}
