// Every matcher as an evaluator.
import { isStandardSchema } from "../assert/schema/standard.js";
import { AdjudgeError } from "../host/error.js";
import type { Verdict } from "../host/wasm/core.js";
import type { Matcher } from "../assert/matcher.js";
import { runInTest, verdictOf } from "../assert/run.js";
import { mapMatchers, type Matchers } from "../assert/table.js";
import { withKey, withSecrets } from "./evaluator.js";
import type { EvaluatorArguments } from "./types.js";

type Derive<T = unknown, Example = EvaluatorArguments> = (example: Example) => T;
type Derived<Arguments, Example> = {
  [At in keyof Arguments]: Arguments[At] | Derive<Arguments[At], Example>;
};

export type MatcherEvaluators = {
  // eslint-disable-next-line @typescript-eslint/no-explicit-any -- Outside a test, nothing types them.
  [Name in keyof Matchers]: <Input = any, Output = any, Expected = any>(
    ...args: Derived<Parameters<Matchers[Name]>, EvaluatorArguments<Input, Output, Expected>>
  ) => Derive<Verdict | Promise<Verdict>, EvaluatorArguments<Input, Output, Expected>>;
} & {
  readonly not: MatcherEvaluators;
  /** Judges this field of the output, such as "answer" or "reply.text", or what a function picks. */
  of(field: string | Derive): MatcherEvaluators;
  /** Calls the score `key`, in place of the matcher's name. */
  named(key: string): MatcherEvaluators;
};

interface Choices {
  negated?: boolean;
  pick?: Derive;
  key?: string;
}

const isText = (value: unknown): boolean => typeof value === "string" && value.trim() !== "";

function fieldAt(path: string): Derive {
  return ({ output }) =>
    path.split(".").reduce((holder: unknown, name) => {
      if (typeof holder === "object" && holder !== null && name in holder)
        return Reflect.get(holder, name) as unknown;
      const fields = typeof holder === "object" ? Object.keys(holder ?? {}).slice(0, 20) : [];
      const hint = fields.length > 0 ? ` It has ${fields.join(", ")}.` : "";
      throw new AdjudgeError("invalid_argument", `The output has no field \`${path}\`.${hint}`);
    }, output);
}

/** A schema may be a function too. */
const isDerived = (argument: unknown): argument is Derive =>
  typeof argument === "function" && !isStandardSchema(argument);

const derive = (given: unknown[], example: EvaluatorArguments): unknown[] =>
  given.map((each) => (isDerived(each) ? each(example) : each));

function make(
  name: string,
  matcher: Matcher,
  { negated = false, pick, key }: Choices,
): (...given: unknown[]) => Derive {
  return (...given) => {
    const evaluator = (example: EvaluatorArguments): Verdict | Promise<Verdict> => {
      const args = derive(given, example);
      const received = pick ? pick(example) : (example.output as unknown);
      const call = { name, matcher, received, args, negated, implicit: !pick };
      return runInTest({ ...call, input: example.input }, verdictOf);
    };
    Object.defineProperty(evaluator, "name", { value: name });
    const { secrets } = matcher;
    // Only the first argument, since the options may need the output.
    if (secrets) withSecrets(evaluator, (example) => secrets(derive(given.slice(0, 1), example)));
    return key === undefined ? evaluator : withKey(evaluator, key);
  };
}

function choosing(choices: Choices): MatcherEvaluators {
  const evaluators = mapMatchers((name, matcher) => make(name, matcher, choices));
  const require = (isUsable: boolean, problem: string): void => {
    if (!isUsable) throw new AdjudgeError("invalid_argument", problem);
  };
  const steps = {
    of(field: string | Derive): MatcherEvaluators {
      require(isText(field) ||
        typeof field === "function", "asEvaluator.of needs a field's name or a function.");
      return choosing({ ...choices, pick: typeof field === "string" ? fieldAt(field) : field });
    },
    named(key: string): MatcherEvaluators {
      require(isText(key), "asEvaluator.named needs a name.");
      return choosing({ ...choices, key });
    },
  };
  const not = { get: () => choosing({ ...choices, negated: !choices.negated }) };
  return Object.defineProperty(
    Object.assign(evaluators, steps),
    "not",
    not,
  ) as unknown as MatcherEvaluators;
}

/**
 * Scores the output with a matcher, under the matcher's name. An argument that is a function is
 * called with `{ input, output, expected }` first.
 *
 * @example
 * evaluators: [asEvaluator.of("answer").toBeGroundedIn(({ output }) => output.passages)]
 */
export const asEvaluator: MatcherEvaluators = choosing({});
