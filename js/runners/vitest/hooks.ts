// Ties adjudge into the life of each test.
import { aroundEach, type RunnerTestCase, TestRunner } from "vitest";
import { shared } from "../../core/shared.js";
import "../../langsmith/observer.js";
import { Attempt, attempts, currentAttempt, runAs, running } from "./attempt.js";
import { declarationOf } from "./declarations.js";
import { afterAttempt } from "./observers.js";
import { type Runner, runRepetitions } from "./repetitions.js";
import { runSample } from "./sample.js";
import { takeOverDefaultTimeout } from "./timeout.js";

const prepared = shared("vitest.suites", () => new WeakSet<object>());

/** Vitest calls a runner's `runTask`, if it has one, in place of a test's fixtures and body. */
function runTask(this: Runner, task: RunnerTestCase): Promise<void> {
  const attempt = currentAttempt(task) as Attempt;
  const { repetitions, minPassRate } = declarationOf(task).options;
  if (repetitions === undefined) return runSample(attempt);
  return runRepetitions(attempt, this, repetitions, minPassRate);
}

async function runAttempt(task: RunnerTestCase, run: () => Promise<void>): Promise<void> {
  const attempt = new Attempt(task);
  const { options, hasInput } = declarationOf(task);
  if (hasInput) attempt.recorder.setExample(options.input, options.expected);
  try {
    await runAs(attempt, run);
  } finally {
    await afterAttempt(attempt, attempt.finish());
  }
}

/** Readies the suite being collected, and those inside it. */
export function prepareSuite(): void {
  const collector = TestRunner.getCurrentSuite();
  const suite = collector.suite ?? collector.file ?? collector;
  if (prepared.has(suite)) return;
  prepared.add(suite);
  Object.assign(TestRunner.prototype, { runTask });
  takeOverDefaultTimeout();
  aroundEach((run, { task }) => {
    const outer = attempts ? attempts.getStore() : running.get(task);
    return outer?.task === task ? run() : runAttempt(task, run);
  }, 0);
}
