// Playwright's `expect` with the matchers. They run inside Playwright's own, which makes each a
// step and handles `.soft`, `.poll` and `.resolves`. A proxy around that hands back the verdict
// and sees whether it is awaited, which a matcher of `expect.extend` cannot.
import { expect as base, type Locator, mergeExpects as merge } from "@playwright/test";
import type { Evaluation, Verdict } from "../../host/wasm/core.js";
import { type Call, currentTest } from "../../assert/scope.js";
import { processScope } from "../../assert/process-scope.js";
import type { Matcher } from "../../assert/matcher.js";
import { type MatcherResult, matchers, runInExpect, toResult } from "../../assert/extend.js";
import { mapMatchers, type Matchers as AdjudgeMatchers } from "../../assert/table.js";
import { readLocator, type SettleOptions } from "./locator.js";
import { OutsideTests } from "./worker-end.js";

type WithSettle<Arguments> = {
  [Index in keyof Arguments]: "config" extends keyof NonNullable<Arguments[Index]>
    ? Arguments[Index] & { settle?: SettleOptions }
    : Arguments[Index];
};

/** On a Locator, or after `.resolves` or `expect.poll`, every matcher must be awaited. */
type PlaywrightMatchers<R, T> = {
  [Name in keyof AdjudgeMatchers]: [T] extends [Locator]
    ? (...args: WithSettle<Parameters<AdjudgeMatchers[Name]>>) => Promise<Verdict>
    : R extends Promise<unknown>
      ? AdjudgeMatchers<Promise<Verdict>>[Name]
      : AdjudgeMatchers[Name];
};

declare global {
  // eslint-disable-next-line @typescript-eslint/no-namespace
  namespace PlaywrightTest {
    // eslint-disable-next-line @typescript-eslint/no-empty-object-type
    interface Matchers<R, T = unknown> extends PlaywrightMatchers<R, T> {}
  }
}

type Method = (...args: unknown[]) => unknown;

const OUTSIDE_WORKERS = { ...processScope, ready: readLocator };

/** Carries the arguments past Playwright, which would put the first in its report unredacted. */
class Invocation {
  verdict: Verdict | undefined;
  /** Why its last run did not pass. A soft assertion throws nothing that would say. */
  failure: unknown;

  constructor(private readonly call: Pick<Call, "name" | "matcher" | "args">) {}

  run(received: unknown, negated: boolean): MatcherResult | Promise<MatcherResult> {
    const finish = (evaluation: Evaluation): MatcherResult => {
      this.verdict = evaluation.verdict;
      this.failure = evaluation.verdict.pass ? undefined : new Error(evaluation.message);
      return toResult(evaluation);
    };
    const result = runInExpect({ ...this.call, received, negated }, finish, OUTSIDE_WORKERS);
    if (result instanceof Promise) result.catch((error: unknown) => (this.failure = error));
    return result;
  }
}

/** Playwright places a step at the innermost frame that is not its own, which would be ours. */
function asIfFromTheTest<T>(work: () => T): T {
  // eslint-disable-next-line @typescript-eslint/unbound-method
  const format = Error.prepareStackTrace as typeof Error.prepareStackTrace | undefined;
  if (!format) return work();
  const isForeign = (frame: NodeJS.CallSite): boolean => frame.getFileName() !== import.meta.url;
  Error.prepareStackTrace = (error, frames): unknown => format(error, frames.filter(isForeign));
  try {
    return work();
  } finally {
    Error.prepareStackTrace = format;
  }
}

function wrapMethod(method: Method, name: string, matcher: Matcher): Method {
  return (...args) => {
    const invocation = new Invocation({ name, matcher, args });
    const result = asIfFromTheTest(() => method(undefined, invocation));
    const test = currentTest();
    const finish = (): Verdict | undefined => {
      // Playwright has handed a soft failure to another test, or to one whose result is out.
      const isAstray = test instanceof OutsideTests || test !== currentTest();
      // eslint-disable-next-line @typescript-eslint/only-throw-error
      if (invocation.failure && isAstray) throw invocation.failure;
      return invocation.verdict;
    };
    if (!(result instanceof Promise)) return finish();
    const verdict = result.then(finish);
    return test?.watch(verdict) ?? verdict;
  };
}

/** Less those that the user has replaced through `expect.extend`. */
const ours = new Map<unknown, Matcher>();
mapMatchers((name, matcher) => ours.set(name, matcher));

/** Runs a matcher that was defined after `expect` was extended, which cannot be done twice. */
const CARRIER = "toPassJudge";
const extendedWith = new Set(ours.keys());

function wrapAssertions(assertions: object): object {
  return new Proxy(assertions, {
    get(target, key) {
      const matcher = ours.get(key);
      // Older versions of Playwright throw at the mere reading of a matcher that they don't know.
      const value: unknown = Reflect.get(target, matcher && !extendedWith.has(key) ? CARRIER : key);
      if (matcher) return wrapMethod(value as Method, key as string, matcher);
      const isModifier = key === "not" || key === "resolves" || key === "rejects";
      return isModifier ? wrapAssertions(value as object) : value;
    },
  });
}

function wrapExpect<T extends object>(expect: T): T {
  return new Proxy(expect, {
    apply: (target, _, args: unknown[]) => wrapAssertions((target as Method)(...args) as object),
    get(target, key) {
      const value: unknown = Reflect.get(target, key);
      if (key === "soft" || key === "poll") return wrapExpect(value as Method);
      if (key !== "configure" && key !== "extend") return value;
      return (argument: object) => {
        if (key === "extend") for (const name of Object.keys(argument)) ours.delete(name);
        return wrapExpect((value as Method)(argument) as object);
      };
    },
  });
}

const extended = base.extend({
  [CARRIER](received: unknown, _: unknown, invocation: Invocation) {
    return invocation.run(received, Boolean(this.isNot));
  },
  ...mapMatchers(
    (name) =>
      function (this: { isNot?: boolean }, received: unknown, ...args: unknown[]) {
        const [, invocation] = args;
        return invocation instanceof Invocation
          ? invocation.run(received, Boolean(this.isNot))
          : matchers[name].call(this, received, ...args);
      },
  ),
});

/**
 * Playwright's `expect`, with every matcher. Each takes a text or a Locator.
 *
 * @example
 * await expect(page.getByRole("log")).toBeGroundedIn(policy);
 */
export const expect = wrapExpect(extended) as typeof base;

/** Playwright's, with a result that still gives verdicts and settles forgotten assertions. */
export const mergeExpects: typeof merge = (...expects) => wrapExpect(merge(...expects));
