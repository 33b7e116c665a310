// Lets each entry give a matcher's arguments its own meaning, with no global state. The meaning
// travels on the assertions that the entry's `expect` makes. Vitest's own `expect` belongs to no
// entry, and takes the meaning of the test that it is used in.
import { chai } from "vitest";
import { LANGSMITH } from "../../assert/extend.js";
import * as matchers from "../../assert/matchers/index.js";
import type { Attempt } from "./attempt.js";
import { declarationOf } from "./declarations.js";

type AnyFunction = (...args: unknown[]) => unknown;

export interface Dialect {
  /** Whether the core reads the matchers' options as `langsmith/vitest` would. */
  langsmith?: boolean;
  /** Adapts what is given to `evaluatedBy`. */
  evaluator?: (given: unknown) => unknown;
}

const FLAG = "adjudge-dialect";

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
      if (!dialect.langsmith || typeof name !== "string" || !(name in matchers)) return member;
      return (...args: unknown[]) => member(...args, LANGSMITH);
    },
  });
}

export function dialectOf(assertion: object, attempt: Attempt | undefined): Dialect {
  const ofTest = attempt && declarationOf(attempt.task).options.adjudgeDialect;
  return (chai.util.flag(assertion, FLAG) ?? ofTest ?? {}) as Dialect;
}
