import type { Verdict } from "../host/wasm/core.js";
import { AdjudgeError } from "../host/error.js";
import { defineMatcher } from "./matcher.js";
import { type RubricOptions, toSatisfyRubric } from "./matchers/to-satisfy-rubric.js";
import { runInTest, verdictOf } from "./run.js";
import { check, expect } from "./standalone.js";
import { addMatcher, type JudgeMatcher } from "./table.js";

export interface JudgeDefinition<Name extends string> extends RubricOptions {
  /** The matcher's name, such as "toBeOnBrand". */
  name: Name;
  /** What the output must meet: all of them, unless `weights` are given. */
  criteria: string | readonly string[];
}

type Assertions<Name extends string> = Record<Name, JudgeMatcher> & {
  not: Record<Name, JudgeMatcher>;
};

/** An evaluator, with an `expect` and a `check` that know the matcher's type. */
export interface DefinedJudge<Name extends string> {
  (example: { output: unknown }): Promise<Verdict>;
  expect(received: unknown): Assertions<Name>;
  check(received: unknown): Assertions<Name>;
}

/**
 * Names a rubric, and adds it as a matcher to every runner.
 *
 * @example
 * const onBrand = defineJudge({ name: "toBeOnBrand", criteria: "is warm, and never uses slang" });
 * await onBrand.expect(reply).toBeOnBrand();
 */
export function defineJudge<const Name extends string>(
  definition: JudgeDefinition<Name>,
): DefinedJudge<Name> {
  const { name, criteria, ...defaults } = definition;
  if (!criteria) throw new AdjudgeError("invalid_argument", "defineJudge needs `criteria`.");
  const matcher = defineMatcher((output: string, options?: RubricOptions) =>
    toSatisfyRubric.plan(
      output,
      criteria,
      options === undefined || typeof options === "object"
        ? { ...defaults, ...options, config: { ...defaults.config, ...options?.config } }
        : options,
    ),
  );
  addMatcher(name, matcher);
  const evaluator = ({ output }: { output: unknown }): unknown =>
    runInTest(
      { name, matcher, received: output, args: [], negated: false, implicit: true },
      verdictOf,
    );
  Object.defineProperty(evaluator, "name", { value: name });
  return Object.assign(evaluator, { expect, check }) as unknown as DefinedJudge<Name>;
}
