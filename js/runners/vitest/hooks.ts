// Ties adjudge into the life of each test.
import { aroundEach, type RunnerTestCase, TestRunner } from "vitest";
import { declaredSecrets } from "../../evals/evaluator.js";
import { AdjudgeError } from "../../host/error.js";
import { shared } from "../../host/shared.js";
import { Attempt, attempts, currentAttempt, runAs, running } from "./attempt.js";
import { declarationOf, isEval } from "./declarations.js";
import { hookIntoRunner, type RunnerHooks } from "./internals.js";
import { afterAttempt, aroundAttempt } from "./observers.js";
import { runRepetitions } from "./repetitions.js";
import { runSample } from "./sample.js";
import { adoptTimeout, hasOurTimeout } from "./timeout.js";

/** Set once the runner has our hooks. */
const runner = shared("vitest.runner", (): { mayBeBypassed?: () => boolean } => ({}));
/** Each suite, once it has our hooks. */
const prepared = shared("vitest.prepared", () => new WeakSet<object>());

const runnerHooks: RunnerHooks = {
  onDeclared: adoptTimeout,
  aroundBody(task, body, instance) {
    const attempt = currentAttempt(task) as Attempt;
    attempt.ranBody = true;
    const { repetitions, minPassRate } = declarationOf(task).options;
    if (repetitions === undefined) return runSample(attempt, body);
    return runRepetitions(attempt, body, instance, { repetitions, minPassRate });
  },
};

/** A custom runner may run the body itself, and leave out all that we would have done round it. */
function skippedByRunner({ task, ranBody }: Attempt): Error | undefined {
  if (ranBody || task.result?.state === "skip" || !runner.mayBeBypassed?.()) return;
  const { repetitions } = declarationOf(task).options;
  if (!isEval(task) && repetitions === undefined && !hasOurTimeout(task)) return;
  // A `beforeEach` that throws also keeps the body from running, and has said why.
  if (task.result?.state === "fail" && !task.fails) return;
  return new AdjudgeError(
    "invalid_argument",
    `The evaluators, repetitions and timeout of "${task.name}" were skipped, because Vitest's ` +
      "runner did not call adjudge's `runTask` hook. If your config sets `runner`, see \"A custom " +
      'runner" in docs/reference/runners.md. If this file loads a second adjudge, upgrade or ' +
      "remove it.",
  );
}

async function runAttempt(task: RunnerTestCase, run: () => Promise<void>): Promise<void> {
  const attempt = new Attempt(task);
  const { options, hasInput } = declarationOf(task);
  // The body may throw, and then no evaluator runs.
  const secrets = declaredSecrets(options.evaluators ?? [], options);
  attempt.recorder.privacy.learnSecrets(secrets);
  if (hasInput) attempt.recorder.setExample(options.input, options.expected);
  if (options.metadata) attempt.recorder.setMetadata(options.metadata);
  const errors: unknown[] = [];
  try {
    await runAs(attempt, () => aroundAttempt(task, run));
    errors.push(...(await attempt.close()));
    const skipped = skippedByRunner(attempt);
    if (skipped) errors.push(skipped);
  } finally {
    await afterAttempt(task, attempt.finish(errors));
  }
  if (errors.length > 0) throw errors.length === 1 ? errors[0] : new AggregateError(errors);
}

/** Readies the suite being collected, and those inside it. */
export function prepareSuite(): void {
  runner.mayBeBypassed ??= hookIntoRunner(TestRunner, runnerHooks);
  const collector = TestRunner.getCurrentSuite();
  const suite = collector.suite ?? collector.file ?? collector;
  if (prepared.has(suite)) return;
  prepared.add(suite);
  aroundEach((run, { task }) => {
    const outer = attempts ? attempts.getStore() : running.get(task);
    return outer?.task === task ? run() : runAttempt(task, run);
  }, 0);
}
