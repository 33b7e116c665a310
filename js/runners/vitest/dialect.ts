// Lets each entry give a matcher's arguments its own meaning, with no global state. The meaning
// travels on the assertions that the entry's `expect` makes. Vitest's own `expect` belongs to no
// entry, and takes the meaning of the test that it is used in.
import { chai } from "vitest";
import * as matchers from "../../matchers/index.js";
import { currentAttempt } from "./attempt.js";
import { declarationOf } from "./declarations.js";

type AnyFunction = (...args: unknown[]) => unknown;
export type Dialect = (matcher: string, args: unknown[]) => unknown[];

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
      if (typeof name !== "string" || !(name in matchers)) return member;
      return (...args: unknown[]) => member(...dialect(name, args));
    },
  });
}

export function translated(assertion: object, matcher: string, args: unknown[]): unknown[] {
  const task = currentAttempt()?.task;
  const ofTest = task && declarationOf(task).options.adjudgeDialect;
  const dialect = (chai.util.flag(assertion, FLAG) ?? ofTest) as unknown;
  return typeof dialect === "function" ? (dialect as Dialect)(matcher, args) : args;
}
