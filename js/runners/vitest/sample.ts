// One execution of a test's body, with its evaluators.
import { chai } from "vitest";
import { AdjudgeError } from "../../host/error.js";
import { isStream, readOutput, streamLimits } from "../../assert/streams.js";
import { runEvaluators } from "../../evals/evaluator.js";
import { atUsersLine, hasUsersLine } from "../../host/stack.js";
import type { Attempt } from "./attempt.js";
import { declarationOf, isEval } from "./declarations.js";
import { aroundSample } from "./observers.js";
import { withinTimeout } from "./timeout.js";

/** Resolves to what the body returned. */
export async function runSample(attempt: Attempt, body: () => Promise<unknown>): Promise<unknown> {
  const { task, log } = attempt;
  const { options } = declarationOf(task);
  const hasOutput = isEval(task);
  const read = (output: unknown): unknown =>
    hasOutput && !(output instanceof chai.Assertion) && isStream(output)
      ? readOutput(output, streamLimits(attempt))
      : output;
  const run = async (): Promise<unknown> => {
    const returned = await read(await body());
    if (returned === undefined && isStream(log.output)) log.setOutput(await read(log.output));
    return returned;
  };
  const returned = await withinTimeout(attempt, () => aroundSample(attempt, run));
  if (hasOutput) {
    // A body of one expression, such as `() => expect(a).toBe(b)`, returns its assertion.
    if (!(returned instanceof chai.Assertion) && !log.assertionOf(returned))
      log.setOutput(returned);
    const { evaluators = [], site } = options;
    const atTest = (error: unknown): unknown =>
      site && !hasUsersLine(error) ? atUsersLine(error, site) : error;
    if (evaluators.length > 0 && log.output === undefined) {
      const problem = "The test has evaluators but no output for them.";
      throw atTest(
        new AdjudgeError("invalid_argument", `${problem} Return it, or call logOutputs.`),
      );
    }
    log.isEvaluating = true;
    await runEvaluators(evaluators, log.output, attempt).catch((error: unknown) => {
      throw atTest(error);
    });
    log.isEvaluating = false;
  }
  // Before `afterEach`, which may well close the server that a forgotten assertion is asking.
  await attempt.pending.settle();
  return returned;
}
