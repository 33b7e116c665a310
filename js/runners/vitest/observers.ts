// Lets an integration, such as LangSmith's, follow each test.
import type { RunnerTestCase } from "vitest";
import { shared } from "../../host/shared.js";
import type { RecordedAttempt } from "../../record/recorder.js";
import { type Declaration, declarationOf, type Declared } from "./declarations.js";

interface Observed extends Declaration {
  task: RunnerTestCase;
}

export interface Observer {
  /** The keys in a test's options, which must be redacted. */
  keys?(options: Declared): string[];
  /** Must call `run` once, which runs the hooks, the body and the evaluators. */
  aroundAttempt?(task: RunnerTestCase, run: () => Promise<void>): Promise<void>;
  /** Must call `run` once, and end as it does: with the body's return value or error. */
  aroundSample?(sample: Observed & { index: number }, run: () => Promise<unknown>): unknown;
  /** After `afterEach`, off the test's timeout. `record` is redacted. */
  afterAttempt?(attempt: Observed & { record: RecordedAttempt | undefined }): unknown;
}

const observers = shared("vitest.observers", () => new Map<string, Observer>());

export function observe(name: string, observer: Observer): void {
  observers.set(name, observer);
}

export function keysOf(options: Declared): string[] {
  return [...observers.values()].flatMap((observer) => observer.keys?.(options) ?? []);
}

export function aroundAttempt(task: RunnerTestCase, attempt: () => Promise<void>): Promise<void> {
  let run = attempt;
  for (const observer of observers.values()) {
    const inner = run;
    run = () => observer.aroundAttempt?.(task, inner) ?? inner();
  }
  return run();
}

export function aroundSample(
  { task, index }: { task: RunnerTestCase; index: number },
  body: () => Promise<unknown>,
): Promise<unknown> {
  let run = body;
  for (const observer of observers.values()) {
    const inner = run;
    if (!observer.aroundSample) continue;
    run = async () => await observer.aroundSample?.({ task, index, ...declarationOf(task) }, inner);
  }
  return run();
}

export async function afterAttempt(
  task: RunnerTestCase,
  record: RecordedAttempt | undefined,
): Promise<void> {
  for (const observer of observers.values()) {
    await observer.afterAttempt?.({ task, record, ...declarationOf(task) });
  }
}
