// Ties adjudge into the life of each test.
import { aroundEach, type RunnerTestCase, TestRunner } from "vitest";
import { shared } from "../../core/shared.js";
import { Attempt, attempts, currentAttempt } from "./attempt.js";
import { takeOverDefaultTimeout, withinDefaultTimeout } from "./timeout.js";

const prepared = shared("vitest.suites", () => new WeakSet<object>());

/** Vitest calls a runner's `runTask`, if it has one, in place of a test's fixtures and body. */
async function runTask(task: RunnerTestCase): Promise<void> {
  const attempt = currentAttempt(task) as Attempt;
  await withinDefaultTimeout(attempt, TestRunner.getTestFn(task));
  // Before `afterEach`, which may well close the server that a forgotten assertion is asking.
  await attempt.pending.settle();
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
    if (!attempts || attempts.getStore()?.task === task) return run();
    return attempts.run(new Attempt(task), run);
  });
}
