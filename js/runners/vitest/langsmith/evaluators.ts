import { logFeedback as log } from "../../../evals/log.js";
import type { EvaluatorArguments, FeedbackCreate } from "../../../evals/types.js";
import { logged, outsideTestContext } from "./test-context.js";

const originals = new WeakMap<object, unknown>();

/** Records a score on the running test. `sourceRunId` names the run that gave it. */
export function logFeedback(feedback: FeedbackCreate, config?: { sourceRunId?: string }): void {
  log(config ? { ...feedback, ...config } : feedback);
}

function isFeedback(result: unknown): result is FeedbackCreate {
  const fields = Object(result) as Partial<FeedbackCreate>;
  return typeof fields.key === "string" && "score" in fields;
}

/**
 * Makes `evaluator` log each `{ key, score }` that it returns.
 *
 * @example
 * await wrapEvaluator(correctness)({ inputs, outputs, referenceOutputs });
 */
export function wrapEvaluator<I, O>(
  evaluator: (input: I) => O | Promise<O>,
): (input: I, config?: object) => Promise<O> {
  const wrapper = async (input: I): Promise<O> => {
    const result = await evaluator(input);
    const results = [result].flat().filter(isFeedback) as FeedbackCreate[];
    log(results.filter((each) => !logged.has(each)));
    return result;
  };
  originals.set(wrapper, evaluator);
  return wrapper;
}

/** Gives `evaluator` one object, however many parameters it declares. It is logged once. */
export function takingOneObject(given: unknown): unknown {
  if (typeof given !== "function") return given;
  const evaluator = (originals.get(given) ?? given) as (example: object) => unknown;
  const call = ({
    inputs = {},
    outputs,
    referenceOutputs = {},
  }: EvaluatorArguments<unknown, unknown, unknown>): unknown =>
    outsideTestContext(() => evaluator({ inputs, outputs, referenceOutputs }));
  return Object.defineProperty(call, "name", { value: evaluator.name });
}
