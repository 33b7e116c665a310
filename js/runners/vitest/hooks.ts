// Ties adjudge into the life of each test.
import { aroundEach, type RunnerTestCase, type RunnerTestFile, TestRunner } from "vitest";
import { AdjudgeError } from "../../host/error.js";
import { shared } from "../../host/shared.js";
import { Attempt, attempts, currentAttempt, runAs, running } from "./attempt.js";
import { declarationOf, declared } from "./declarations.js";
import { hookIntoRunner, type RunnerHooks, workerConfig } from "./internals.js";
import { afterAttempt } from "./observers.js";
import { runRepetitions } from "./repetitions.js";
import { runSample } from "./sample.js";
import { adoptDefaultTimeout, hasOurTimeout } from "./timeout.js";

/** The runner's class, and each suite, once it has our hooks. */
const prepared = shared("vitest.prepared", () => new WeakSet<object>());

const runnerHooks: RunnerHooks = {
  onDeclared: adoptDefaultTimeout,
  aroundBody(task, body, runner) {
    const attempt = currentAttempt(task) as Attempt;
    attempt.ranBody = true;
    const { repetitions, minPassRate } = declarationOf(task).options;
    if (repetitions === undefined) return runSample(attempt, body);
    return runRepetitions(attempt, body, runner, { repetitions, minPassRate });
  },
};

/** Runs `hook` at the end of `file`, with no time limit, even if a hook of the user's throws. */
export function afterFile(file: RunnerTestFile, hook: () => unknown): void {
  const side = workerConfig()?.sequence.hooks === "stack" ? "push" : "unshift";
  TestRunner.getSuiteHooks(file).afterAll[side](hook);
}

/** A custom runner may run the body itself, and leave out all that we would have done round it. */
function requireOurBody({ task, ranBody }: Attempt): void {
  if (ranBody || task.result?.state === "skip") return;
  const { options, hasInput } = declarationOf(task);
  const isEval = hasInput || declared.get(task)?.evaluators || options.repetitions !== undefined;
  if (!isEval && !hasOurTimeout(task)) return;
  // A `beforeEach` that throws also keeps the body from running, and has said why.
  if (task.result?.state === "fail" && !(task.fails && workerConfig()?.runner)) return;
  const error = new AdjudgeError(
    "invalid_argument",
    `The evaluators, repetitions and output of "${task.name}" were skipped, because Vitest's ` +
      "`runner` did not call adjudge's hook. Let your runner extend `TestRunner`, and call " +
      "`super.runTask(test)` from its own `runTask`, or remove `runner` from the config.",
  );
  // `test.fails` would turn the error into a pass.
  if (task.fails) afterFile(task.file, () => Promise.reject(error));
  throw error;
}

async function runAttempt(task: RunnerTestCase, run: () => Promise<void>): Promise<void> {
  const attempt = new Attempt(task);
  const { options, hasInput } = declarationOf(task);
  if (hasInput) attempt.recorder.setExample(options.input, options.expected);
  try {
    await runAs(attempt, run);
  } finally {
    await afterAttempt(task, attempt.finish());
  }
  requireOurBody(attempt);
}

function isFirstTime(subject: object): boolean {
  return !prepared.has(subject) && Boolean(prepared.add(subject));
}

/** Readies the suite being collected, and those inside it. */
export function prepareSuite(): void {
  if (isFirstTime(TestRunner)) hookIntoRunner(TestRunner, runnerHooks);
  const collector = TestRunner.getCurrentSuite();
  if (!isFirstTime(collector.suite ?? collector.file ?? collector)) return;
  aroundEach((run, { task }) => {
    const outer = attempts ? attempts.getStore() : running.get(task);
    return outer?.task === task ? run() : runAttempt(task, run);
  }, 0);
}
