// Adds the matchers to Vitest's `expect`.
import { chai, expect, type RunnerTestCase } from "vitest";
import type { Evaluation, Verdict } from "#wasm/core";
import { type Call, evaluate } from "../../core/evaluate.js";
import { verdictOrThrow } from "../assert.js";
import { matchers } from "../extend.js";
import { mapMatchers, type Matchers as AdjudgeMatchers } from "../table.js";
import { currentAttempt } from "./attempt.js";

declare module "vitest" {
  // No type parameters, since those of Vitest 4 and 5 differ.
  // eslint-disable-next-line @typescript-eslint/no-empty-object-type
  interface Matchers extends AdjudgeMatchers {}
}

type Assertion = Chai.Assertion & { adjudgeFail(error: unknown): void };

function flag<T>(assertion: Assertion, name: string): T {
  return chai.util.flag(assertion, name) as T;
}

function assert(assertion: Assertion, call: Call): unknown {
  const attempt = currentAttempt(flag<RunnerTestCase | undefined>(assertion, "vitest-test"));
  // Under concurrency, the global `expect` would hand a soft failure to the wrong test.
  if (attempt) chai.util.flag(assertion, "vitest-test", attempt.task);
  const label = flag<string | undefined>(assertion, "message");
  const finish = ({ message, ...rest }: Evaluation): Verdict =>
    verdictOrThrow({ ...rest, message: label ? `${label}: ${message}` : message });
  const fail = (error: unknown): void => assertion.adjudgeFail(error);
  try {
    const result = evaluate(call, attempt ?? {}, finish);
    if (call.matcher.sync) return result;
    const settled = (result as Promise<Verdict>).catch(fail);
    return attempt ? attempt.track(settled) : settled;
  } catch (error) {
    return fail(error);
  }
}

export function addMatchers(): void {
  expect.extend({
    // These serve as asymmetric matchers; the methods are replaced below.
    ...matchers,
    // Thrown from inside a matcher, an error obeys `expect.soft`.
    adjudgeFail(_received: unknown, error: unknown) {
      throw error;
    },
  });
  // A matcher of `expect.extend` could neither return the verdict nor see the user's `await`.
  mapMatchers((name, matcher) => {
    chai.util.addMethod(
      chai.Assertion.prototype,
      name,
      function (this: Assertion, ...args: unknown[]) {
        const [received, negated] = [flag(this, "object"), Boolean(flag(this, "negate"))];
        return assert(this, { name, matcher, received, args, negated });
      },
    );
  });
}
