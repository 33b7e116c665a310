// One try at running one Vitest test, and how an assertion finds the one that it belongs to.
// This file imports only types from Vitest, so the runner-free `expect` can use it too.
import type { RunnerTestCase } from "vitest";
import { shared } from "../../core/shared.js";
import type { TestScope } from "../assert.js";
import { Pending } from "../pending.js";
import type { Deadline } from "./deadline.js";
import { vitestWorker } from "./worker.js";

export class Attempt implements TestScope {
  readonly pending = new Pending();
  /** The default timeout, while the test's body runs under it. */
  deadline: Deadline | undefined;
  #settlesAtFinish = false;

  constructor(readonly task: RunnerTestCase) {}

  get title(): string {
    return this.task.fullName;
  }

  get signal(): AbortSignal {
    return this.task.context.signal;
  }

  track<T>(assertion: Promise<T>): Promise<T> {
    if (!this.#settlesAtFinish) {
      this.#settlesAtFinish = true;
      // 0 lifts the hook's own time limit; every request to a judge has one already.
      this.task.context.onTestFinished(() => this.pending.settle(), 0);
    }
    const { deadline } = this;
    deadline?.pause();
    const resume = (): void => deadline?.resume();
    assertion.then(resume, resume);
    return this.pending.watch(assertion);
  }
}

/** Follows a test through its awaits, where concurrent tests make any global wrong. */
export const attempts = shared("vitest.attempts", () => {
  const hooks = vitestWorker() && globalThis.process?.getBuiltinModule?.("node:async_hooks");
  return hooks ? new hooks.AsyncLocalStorage<Attempt>() : undefined;
});

/** `guess` stands in for a test that was declared without our hooks. */
export function currentAttempt(guess = vitestWorker()?.current): Attempt | undefined {
  const attempt = attempts?.getStore();
  if (attempt) return attempt;
  return guess?.type === "test" ? new Attempt(guess) : undefined;
}
