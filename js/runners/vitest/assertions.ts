// Adds the matchers to Vitest's `expect`.
import { chai, expect, type ExpectStatic, type RunnerTestCase } from "vitest";
import type { Evaluation, Verdict } from "../../host/wasm/core.js";
import type { Matcher } from "../../assert/matcher.js";
import { evaluatedBy } from "../../evals/evaluated-by.js";
import type { EvaluatedByOptions, Evaluator } from "../../evals/types.js";
import { runInTest, verdictOrThrow } from "../../assert/run.js";
import { matchers } from "../../assert/extend.js";
import { mapMatchers, type Matchers as AdjudgeMatchers } from "../../assert/table.js";
import { type Attempt, currentAttempt } from "./attempt.js";
import { type Dialect, dialectOf, NO_DIALECT, requireOneMeaning, speaking } from "./dialect.js";
import { TEST_FLAG } from "./internals.js";

declare module "vitest" {
  // No type parameters, since those of Vitest 4 and 5 differ.
  interface Matchers extends AdjudgeMatchers {
    /**
     * Passes when `evaluator` gives `true`, or a score at or above `threshold` (default 0.7).
     * With a matcher chained to it, it asserts that of the score instead.
     *
     * @example
     * await expect(reply).evaluatedBy(brevity).toBeGreaterThan(0.5);
     */
    evaluatedBy(evaluator: Evaluator, options?: EvaluatedByOptions): Promise<void> & OnScore;
  }
}

type ScoreAssertion = ReturnType<typeof expect<number>>;
type OnScore = {
  [
    Name in keyof ScoreAssertion as Name extends `to${string}` ? Name : never
  ]: ScoreAssertion[Name] extends (...args: infer Arguments) => unknown
    ? (...args: Arguments) => Promise<void>
    : never;
} & { not: OnScore };

type Assertion = Chai.Assertion & { adjudgeFail(error: unknown): void };

function flag<T>(assertion: Assertion, name: string): T {
  return chai.util.flag(assertion, name) as T;
}

function attemptOf(assertion: Assertion): Attempt | undefined {
  const attempt = currentAttempt(flag<RunnerTestCase | undefined>(assertion, TEST_FLAG));
  // Under concurrency, the global `expect` would hand a soft failure to the wrong test.
  if (attempt) chai.util.flag(assertion, TEST_FLAG, attempt.task);
  return attempt;
}

function failing(assertion: Assertion, attempt?: Attempt): (error: unknown) => void {
  return (error) => {
    // Soft or not, what has been counted can no longer fail, and must not fail the next sample.
    if (attempt?.closed) throw error;
    assertion.adjudgeFail(error);
  };
}

function assertEvaluated(assertion: Assertion, [given, options]: unknown[]): unknown {
  const [test, negated] = [attemptOf(assertion), Boolean(flag(assertion, "negate"))];
  const evaluator = dialectOf(assertion, test).evaluator?.(given) ?? given;
  const onScore = (score: unknown): object => {
    const inner = new chai.Assertion(score, flag(assertion, "message"));
    chai.util.flag(inner, TEST_FLAG, test?.task);
    return negated ? inner.not : inner;
  };
  const [received, fail] = [flag(assertion, "object"), failing(assertion, test)];
  return evaluatedBy({ received, evaluator, options, negated, test, expect: onScore, fail });
}

function assert(assertion: Assertion, name: string, matcher: Matcher, args: unknown[]): unknown {
  const test = attemptOf(assertion);
  const [received, negated] = [flag(assertion, "object"), Boolean(flag(assertion, "negate"))];
  const dialect = dialectOf(assertion, test);
  if (dialect === NO_DIALECT) requireOneMeaning(name, args);
  const { langsmith } = dialect;
  const label = flag<string | undefined>(assertion, "message");
  const finish = ({ message, ...rest }: Evaluation): Verdict =>
    verdictOrThrow({ ...rest, message: label ? `${label}: ${message}` : message }, call);
  const call = { name, matcher, received, args, negated, langsmith };
  return runInTest<Verdict | void>(call, finish, { test, fail: failing(assertion, test) });
}

type Method = (assertion: Assertion, args: unknown[]) => unknown;

const methods = new Map<string, Method>();

/** Vitest has one set of methods, which another version of adjudge may have put there last. */
function addMethod(name: string, method: Method): void {
  methods.set(name, method);
  chai.util.addMethod(
    chai.Assertion.prototype,
    name,
    function (this: Assertion, ...args: unknown[]) {
      const { methods: theirs } = dialectOf(this, undefined) as { methods?: typeof methods };
      return (theirs?.get(name) ?? method)(this, args);
    },
  );
}

/** The `expect` of one entry. */
export function expectIn(dialect: Dialect): ExpectStatic {
  return speaking(expect, Object.assign({ methods }, dialect));
}

export function addMatchers(): void {
  expect.extend({
    // These serve as asymmetric matchers; the methods are replaced below.
    ...mapMatchers(
      (name) =>
        function (this: { isNot?: boolean }, received: unknown, ...args: unknown[]) {
          requireOneMeaning(name, args);
          return matchers[name].call(this, received, ...args);
        },
    ),
    // Thrown from inside a matcher, an error obeys `expect.soft`.
    adjudgeFail(_received: unknown, error: unknown) {
      throw error;
    },
  });
  addMethod("evaluatedBy", assertEvaluated);
  // A matcher of `expect.extend` could neither return the verdict nor see the user's `await`.
  mapMatchers((name, matcher) =>
    addMethod(name, (assertion, args) => assert(assertion, name, matcher, args)),
  );
}
