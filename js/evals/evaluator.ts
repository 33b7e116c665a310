// Calls users' evaluators, and turns what they return into feedback.
import { throwAll } from "../assert/pending.js";
import { AdjudgeError, describeError, rethrow } from "../host/error.js";
import { shared } from "../host/shared.js";
import { isThenable, toData } from "../assert/values.js";
import type { Kept } from "../record/outputs.js";
import { Snapshots } from "../record/snapshot.js";
import { type Feedback, runCore } from "../host/wasm/run.js";
import { withDirections } from "./directions.js";
import { currentEval, type EvalScope, redactMessage } from "./scope.js";
import type {
  Evaluator,
  EvaluatorArguments,
  EvaluatorOptions,
  EvaluatorReturn,
  SimpleEvaluator,
} from "./types.js";

type AnyFunction = (...args: unknown[]) => unknown;

interface Unwrapped extends EvaluatorOptions {
  call: AnyFunction;
  secrets?: Secrets;
}

type Example = Record<"input" | "expected" | "metadata", unknown>;
type Secrets = (example: EvaluatorArguments) => string[];

/** An evaluator threw, hung or had no judge, which says nothing about the output. */
export class EvaluatorError extends Error {
  override readonly name = "EvaluatorError";
}

/** Runners print a cause with all of its fields, and an HTTP client's may hold the key. */
function redactedCopy(thrown: unknown, test: EvalScope | undefined, depth = 3): Error | undefined {
  if (typeof thrown !== "object" || thrown === null || depth === 0) return undefined;
  const { name = "Error", message = "", stack = "", cause } = thrown as Partial<Error>;
  const shown = (text: unknown): string => redactMessage(String(text), test);
  const inner = redactedCopy(cause, test, depth - 1);
  const copy = new Error(shown(message), inner && { cause: inner });
  return Object.assign(copy, { name: shown(name), stack: shown(stack) });
}

const wrapped = shared("evaluators", () => new WeakMap<object, Unwrapped>());
/** What a direct call has logged, so that an evaluator that passes it on doesn't log it twice. */
const logged = shared("evaluators.logged", () => new WeakMap<object, Feedback[]>());

function unwrap(evaluator: unknown): Unwrapped {
  if (typeof evaluator !== "function") {
    const got = evaluator === null ? "null" : typeof evaluator;
    throw new AdjudgeError("invalid_argument", `An evaluator must be a function, got ${got}.`);
  }
  const form = evaluator.length === 1 ? "object" : "positional";
  return wrapped.get(evaluator) ?? { call: evaluator as AnyFunction, form };
}

/** Names the score of an evaluator that takes `EvaluatorArguments`. */
export function withKey<T extends object>(evaluator: T, key: string): T {
  wrapped.set(evaluator, { ...unwrap(evaluator), key });
  return evaluator;
}

/** Lets a test know an evaluator's secrets before there is an output to call it with. */
export function withSecrets(evaluator: object, secrets: Secrets): void {
  wrapped.set(evaluator, { ...unwrap(evaluator), secrets });
}

export function declaredSecrets(
  evaluators: readonly object[],
  { input, expected, metadata = {} }: Partial<Example>,
): string[] {
  const example = { input, expected, metadata, inputs: input, referenceOutputs: expected };
  const missing = {
    get(): never {
      throw new Error("There is no output yet.");
    },
  };
  Object.defineProperties(example, { output: missing, outputs: missing });
  return evaluators.flatMap((each) => {
    try {
      return wrapped.get(each)?.secrets?.(example as EvaluatorArguments) ?? [];
    } catch {
      // It needs the output, or it will throw again when the evaluator runs.
      return [];
    }
  });
}

function invoke({ call, form }: Unwrapped, ...args: unknown[]): unknown {
  const [input, output, expected, metadata = {}] = args;
  // A fourth parameter with a default is the evaluator's own, and `length` leaves it out.
  if (form === "positional" && call.length >= 4) return call(input, output, expected, metadata);
  if (form === "positional") return call(input, output, expected);
  const aliases = { inputs: input, outputs: output, referenceOutputs: expected };
  return call({ input, output, expected, metadata, ...aliases });
}

/** JSON would turn it into `null`, and a branch that forgot to return would leave the mean. */
function holdsUndefined(result: unknown): boolean {
  if (Array.isArray(result)) return Array.from(result).some(holdsUndefined);
  if (typeof result !== "object" || result === null) return result === undefined;
  const { results, score, value } = result as Record<string, unknown>;
  if (Array.isArray(results)) return holdsUndefined(results);
  return "score" in result && score === undefined && value === undefined;
}

function read(
  result: unknown,
  evaluator: Unwrapped,
  unnamed: string,
  test?: EvalScope,
  subject?: Kept,
): Feedback[] {
  if (holdsUndefined(result)) {
    throw new AdjudgeError(
      "invalid_argument",
      `The evaluator \`${evaluator.key ?? (evaluator.call.name || unnamed)}\` gave undefined. ` +
        "Return false or 0 for a miss, or null if it does not apply to this output.",
    );
  }
  const log = test?.log;
  const items: unknown[] = Array.isArray(result) ? result : [result];
  return items.flatMap((item) => {
    const assertion = log?.assertionOf(item);
    if (assertion) log?.withdraw(assertion);
    const data = assertion ? item : (log?.snapshots ?? new Snapshots()).take(item);
    const name = assertion?.matcher ?? (evaluator.call.name || unnamed);
    const key = items.length === 1 ? evaluator.key : undefined;
    try {
      const feedback = runCore().readEvaluation(data, evaluator.key ?? name, key !== undefined);
      if (assertion && evaluator.key !== undefined) {
        for (const each of feedback) each.matcher = assertion.matcher;
      }
      // A verdict's findings refer to the text that its matcher read.
      const judged = assertion ? { value: assertion.output, reply: assertion.reply } : subject;
      if (judged) log?.noteJudged(feedback, judged);
      if (evaluator.lowerIsBetter !== undefined) {
        for (const each of feedback) each.lowerIsBetter ??= evaluator.lowerIsBetter;
      }
      return withDirections(feedback, test);
    } catch (thrown) {
      rethrow(thrown);
    }
  });
}

/** The feedback of `evaluator` on `output`, and a function that logs it. */
export async function runEvaluator(
  evaluator: unknown,
  output: unknown,
  test: EvalScope | undefined,
  unnamed = "evaluator",
): Promise<{ feedback: Feedback[]; log(): void }> {
  const unwrapped = unwrap(evaluator);
  const { input, expected, metadata } = test?.example ?? {};
  const work = (): unknown => invoke(unwrapped, input, output, expected, metadata);
  const subject = test?.log.subject(output);
  let result: unknown;
  try {
    result = await (test ? test.limit(work) : work());
  } catch (cause) {
    if ((cause as Error | undefined)?.name === "AdjudgeError") throw cause;
    const name = unwrapped.key ?? (unwrapped.call.name || unnamed);
    const problem = `The evaluator \`${name}\` failed: ${describeError(cause, 0)}`;
    throw new EvaluatorError(redactMessage(problem, test), { cause: redactedCopy(cause, test) });
  }
  const earlier = logged.get(result as object);
  if (earlier && test?.log.feedback.includes(earlier[0] as Feedback)) {
    logged.delete(result as object);
    return { feedback: earlier, log: () => {} };
  }
  const feedback = read(result, unwrapped, unnamed, test, subject);
  return { feedback, log: () => test?.log.addFeedback(feedback) };
}

function refusedOutage(feedback: Feedback[]): unknown[] {
  const unscored = feedback.filter(({ verdict }) => verdict?.outcome === "inconclusive");
  const problem = unscored.length > 0 && runCore().refusedOutage(unscored);
  return problem ? [new EvaluatorError(`The evaluator \`${unscored[0]?.key}\`: ${problem}`)] : [];
}

/** Runs them all at once. One that throws costs the others nothing. */
export async function runEvaluators(
  evaluators: readonly unknown[],
  output: unknown,
  test: EvalScope,
): Promise<void> {
  const runs = evaluators.map((each, at) =>
    runEvaluator(each, output, test, `evaluator_${at + 1}`),
  );
  const settled = await Promise.allSettled(runs);
  // One that a suite and its test both list is still one evaluator.
  const distinct = settled.filter((_, at) => evaluators.indexOf(evaluators[at]) === at);
  try {
    runCore().requireOwnKeys(
      distinct.map((run) => (run.status === "fulfilled" ? run.value.feedback : [])),
    );
  } catch (thrown) {
    rethrow(thrown);
  }
  const errors: unknown[] = [];
  for (const run of settled) {
    if (run.status === "fulfilled") {
      run.value.log();
      errors.push(...refusedOutage(run.value.feedback));
    } else errors.push(run.reason);
  }
  throwAll(errors);
}

/**
 * Makes an evaluator for `evaluators` and `evaluatedBy`. Called directly inside a test, it logs
 * its results too.
 *
 * @example
 * const exact = wrapEvaluator((input, output, expected) => output === expected, { key: "exact" });
 */
export function wrapEvaluator<Return extends EvaluatorReturn>(
  evaluator: (...args: Parameters<Evaluator>) => Return,
  options: EvaluatorOptions = {},
): SimpleEvaluator<Return> {
  const inner = unwrap(evaluator);
  try {
    runCore().checkEvaluatorOptions(toData(options));
  } catch (thrown) {
    rethrow(thrown);
  }
  const unwrapped = {
    ...inner,
    form: options.form ?? inner.form,
    key: options.key ?? inner.key,
    lowerIsBetter: options.lowerIsBetter ?? inner.lowerIsBetter,
  };
  const wrapper = (...args: unknown[]): unknown => {
    const test = currentEval();
    const asGiven = unwrapped.form === "object" && args.length === 1;
    const returned = asGiven ? unwrapped.call(args[0]) : invoke(unwrapped, ...args);
    if (!test) return returned;
    const { log } = test;
    const named = Object(args[0]) as { output?: unknown; outputs?: unknown };
    const subject = log.subject(asGiven ? (named.output ?? named.outputs) : args[1]);
    const keep = (result: unknown): unknown => {
      const feedback = read(result, unwrapped, "evaluator", test, subject);
      log.addFeedback(feedback);
      if (typeof result === "object" && result !== null) logged.set(result, feedback);
      return result;
    };
    if (!isThenable(returned)) return keep(returned);
    const kept = Promise.resolve(returned).then(keep);
    return test.watch(kept);
  };
  wrapped.set(wrapper, unwrapped);
  return wrapper as SimpleEvaluator<Return>;
}
