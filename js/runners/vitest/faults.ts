// A bad key or a broken evaluator is no evidence about the output, so nothing excuses it.
import type { RunnerTestCase } from "vitest";
import { shared } from "../../host/shared.js";
import { expectToFail } from "./internals.js";

const suspended = shared("vitest.suspended", () => new WeakSet<RunnerTestCase>());

export function flatten(thrown: unknown): unknown[] {
  if (thrown instanceof AggregateError) return thrown.errors.flatMap(flatten);
  return Array.isArray(thrown) ? thrown.flatMap(flatten) : [thrown];
}

export function isFault(error: unknown): boolean {
  const { name, code } = Object(error) as { name?: string; code?: string };
  return name === "EvaluatorError" || (name === "AdjudgeError" && code !== "cancelled");
}

/** A failed assertion of ours, or a fault in one. It may have been serialized. */
export function isOurs(error: unknown): boolean {
  return isFault(error) || "verdict" in Object(error);
}

/** Keeps `test.fails` from turning this try's failure into a pass. */
export function suspendFails(task: RunnerTestCase): void {
  if (!task.fails) return;
  suspended.add(task);
  expectToFail(task, false);
}

export function resumeFails(task: RunnerTestCase): void {
  if (suspended.delete(task)) expectToFail(task, true);
}
