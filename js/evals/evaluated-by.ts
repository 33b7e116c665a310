// `evaluatedBy`, bare and chained, for any runner.
import { AdjudgeError, toError } from "../host/error.js";
import { atUsersLine, callSite } from "../host/stack.js";
import { currentTest } from "../assert/scope.js";
import { isStream, readOutput, streamLimits } from "../assert/streams.js";
import { isThenable, toData } from "../assert/values.js";
import { type Feedback, runCore } from "../host/wasm/run.js";
import { type EvalScope, redactMessage } from "./scope.js";
import { runEvaluator } from "./evaluator.js";

export interface EvaluatedBy {
  received: unknown;
  evaluator: unknown;
  options: unknown;
  negated: boolean;
  test: EvalScope | undefined;
  /** The runner's own assertion on a score. */
  expect(score: unknown): object;
  /** Throws `error`, or notes it if the assertion is soft. */
  fail(error: unknown): void;
}

const withScores = (feedback: Feedback[]): Feedback[] =>
  feedback.filter(({ score }) => score !== undefined);

function decide({ options, negated, test }: EvaluatedBy, feedback: Feedback[]): void {
  const { failure, expectations } = runCore().judgeFeedback(feedback, toData(options), negated);
  withScores(feedback).forEach((each, index) => (each.expectation = expectations[index]));
  if (failure === null) return;
  throw Object.assign(new Error(redactMessage(failure, test)), { name: "AssertionError" });
}

/** Applies `path`, such as `not.toBeLessThan`, to the runner's assertion on each score. */
async function assertOnScores(
  use: EvaluatedBy,
  feedback: Feedback[],
  path: string[],
  args: unknown[],
): Promise<void> {
  if (use.options !== undefined) {
    const problem = `evaluatedBy: a threshold has no effect when ${path.at(-1)} is chained to it.`;
    throw new AdjudgeError("invalid_argument", `${problem} Leave one of them out.`);
  }
  const scores = runCore().scoresToChain(feedback);
  // A list, as in `toEqual([1, 0])`, is compared with all of the scores at once.
  const isWhole = Array.isArray(args[0]) && /Equal$|^toMatchObject$/.test(path.at(-1) ?? "");
  const scored = withScores(feedback);
  for (const [index, score] of (isWhole ? [scores] : scores).entries()) {
    const expectation = { pass: false, negated: use.negated };
    for (const each of isWhole ? scored : scored.slice(index, index + 1))
      each.expectation = expectation;
    // `toBe(true)` and `toBeGreaterThan(0.5)` should both hold of a true score.
    let owner: unknown;
    let step: unknown = use.expect(typeof args[0] === "number" ? Number(score) : score);
    for (const name of path) [owner, step] = [step, (step as Record<string, unknown>)[name]];
    await (step as (...args: unknown[]) => unknown).apply(owner, args);
    expectation.pass = true;
  }
}

/** Chai's `.to.be.false` asserts by being read, which is long before there is a score. */
function refuseUncalled(path: string[]): never {
  const problem = `evaluatedBy: \`.${path.join(".")}\` was never called, so it checks nothing.`;
  throw new AdjudgeError("invalid_argument", `${problem} Call a matcher, as in .toBe(false).`);
}

/** A promise of the bare verdict. Calling a matcher on it asserts on the score instead. */
export function evaluatedBy(use: EvaluatedBy): Promise<void> {
  const { received, evaluator, test } = use;
  const site = callSite();
  const scored = (async () => {
    if (isThenable(received)) {
      const problem = "The value given to evaluatedBy is a promise. Await it first.";
      throw new AdjudgeError("invalid_argument", problem);
    }
    const output = isStream(received) ? await readOutput(received, streamLimits(test)) : received;
    const run = await runEvaluator(evaluator, output, test);
    run.log();
    const isOutage = ({ verdict }: Feedback): boolean => verdict?.outcome === "inconclusive";
    if (test && run.feedback.some(isOutage)) test.log.unchecked = true;
    return run.feedback;
  })();
  const assert = (
    check: (feedback: Feedback[]) => unknown,
    applies: () => boolean,
  ): Promise<void> => {
    const done = scored.then(check).then(
      () => {},
      (thrown: unknown) => applies() && use.fail(atUsersLine(toError(thrown), site)),
    ) as Promise<void>;
    return (test ?? currentTest())?.watch(done) ?? done;
  };

  let chained = false;
  let uncalled: string[] | undefined;
  const bare = assert(
    (feedback) => chained || (uncalled ? refuseUncalled(uncalled) : decide(use, feedback)),
    () => !chained,
  );
  const link = (path: string[]): unknown => {
    // A printer or a runner may look for a field of its own, which asserts nothing.
    if (/^(to|not$|be$|is$)/.test(path[0] ?? "") && !/^to(JSON|String)/.test(path[0] ?? ""))
      uncalled = path;
    return new Proxy(() => {}, {
      get(_, name) {
        if (name === "then") return bare.then.bind(bare);
        return typeof name === "string" ? link([...path, name]) : undefined;
      },
      apply(_, __, args: unknown[]) {
        chained = true;
        void bare.catch(() => {});
        return assert(
          (feedback) => assertOnScores(use, feedback, path, args),
          () => true,
        );
      },
    });
  };
  return new Proxy(bare, {
    get(target, name) {
      if (typeof name === "string" && !(name in target)) return link([name]);
      const member: unknown = Reflect.get(target, name);
      return typeof member === "function" ? (member.bind(target) as unknown) : member;
    },
  });
}
