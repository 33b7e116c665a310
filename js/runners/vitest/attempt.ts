// One try at running one Vitest test, and how an assertion finds the one that it belongs to.
// This file imports only types from Vitest, so the runner-free `expect` can use it too.
import type { RunnerTestCase } from "vitest";
import { shared } from "../../host/shared.js";
import { type AttemptRecorder, type RecordedAttempt, TestRecorder } from "../../record/recorder.js";
import type { SampleLog } from "../../record/sample-log.js";
import type { Adapter } from "../../assert/scope.js";
import type { EvalScope } from "../../evals/scope.js";
import { Failures } from "../../assert/failures.js";
import type { Tally } from "../../host/wasm/core.js";
import { Pending } from "../../assert/pending.js";
import { Deadline } from "../deadline.js";
import { declarationOf } from "./declarations.js";
import { noteFailed } from "./failed-tests.js";
import { flatten, isFault, resumeFails, suspendFails } from "./faults.js";
import { outsideTests, requireFileEnd, tallies } from "./file-end.js";
import { markInconclusive } from "./inconclusive.js";
import {
  hasSkippedItself,
  lastOnFinished,
  latestTask,
  provided,
  workerConfig,
} from "./internals.js";
import { keysOf } from "./observers.js";
import { type Tries, triesOf } from "./tries.js";

/** The name under which the reporter provides the dashboard's thresholds. */
export const THRESHOLDS = "adjudge:thresholds";

const recorders = shared("vitest.recorders", () => new WeakMap<RunnerTestCase, TestRecorder>());

function recorderOf(task: RunnerTestCase): TestRecorder {
  const recorder = recorders.get(task) ?? new TestRecorder();
  recorders.set(task, recorder);
  return recorder;
}

/** With `repetitions`, each sample has one of these too, and they share the test's recorder. */
export class Attempt implements EvalScope {
  readonly pending = new Pending();
  /** The time limits that stop while a judge is asked. */
  readonly deadlines = new Set<Deadline>();
  /** A limit that the user set, which stops only while a request waits for its turn. */
  #usersDeadline: Deadline | undefined;
  readonly log: SampleLog;
  /** Set once its result has been counted. */
  closed = false;
  /** Whether the runner has let us run the body. */
  ranBody = false;
  /** Vitest keeps the errors of earlier tries. */
  readonly #earlierErrors: number;
  #failures: Failures | undefined;

  constructor(
    readonly task: RunnerTestCase,
    readonly recorder: AttemptRecorder = recorderOf(task).start(),
    readonly index = 0,
  ) {
    this.log = recorder.sample(index);
    recorder.privacy.hold();
    recorder.privacy.learn({ keys: keysOf(declarationOf(task).options) });
    this.#earlierErrors = task.result?.errors?.length ?? 0;
    resumeFails(task);
    requireFileEnd(task.file);
  }

  get tries(): Tries {
    return triesOf(this.task);
  }

  /** Samples are apart from one another, and it is their rate that a retry must not erase. */
  get failures(): Failures {
    if (declarationOf(this.task).options.repetitions !== undefined) {
      return (this.#failures ??= new Failures());
    }
    const { failures } = this.tries;
    return (this.#failures ??= new Failures(failures, (failure) => failures.push(failure)));
  }

  readonly count = (tally: Tally, outage?: string): void => {
    tallies.add(tally, this.recorder);
    if (outage) void this.watch(markInconclusive(this.task, outage));
  };

  get file(): object {
    return this.task.file;
  }

  get title(): string {
    return this.task.fullName;
  }

  get adaptHost(): EvalScope["adaptHost"] {
    return (host) => ({
      ...this.recorder.privacy.guard(host),
      inLine: this.#usersDeadline?.inLine ?? (() => {}),
    });
  }

  get thresholds(): EvalScope["thresholds"] {
    return provided(THRESHOLDS) as EvalScope["thresholds"];
  }

  get signal(): AbortSignal {
    return this.task.context.signal;
  }

  get sample(): number {
    const { firstSample = 0, repetitions = 1 } = declarationOf(this.task).options;
    return (this.task.result?.repeatCount ?? 0) * repetitions + firstSample + this.index;
  }

  get example(): EvalScope["example"] {
    return declarationOf(this.task).options;
  }

  track<T>(assertion: Promise<T>): Promise<T> {
    const paused = [...this.deadlines];
    for (const deadline of paused) deadline.pause();
    const resume = (): void => paused.forEach((deadline) => deadline.resume());
    assertion.then(resume, resume);
    return this.watch(assertion);
  }

  watch<T>(assertion: Promise<T>): Promise<T> {
    return (this.closed ? outsideTests : this.pending).watch(assertion);
  }

  /** Runs `work` under a time limit that leaves out the judges' time, or only the time in line. */
  async within<T>(
    limitMs: number,
    expire: () => void,
    work: () => Promise<T>,
    isUsers = false,
  ): Promise<T> {
    const deadline = new Deadline(limitMs, expire);
    if (isUsers) this.#usersDeadline = deadline;
    else this.deadlines.add(deadline);
    deadline.resume();
    try {
      return await work();
    } finally {
      deadline.pause();
      this.deadlines.delete(deadline);
    }
  }

  async limit<T>(work: () => T | Promise<T>): Promise<T> {
    const limitMs = this.task.timeout;
    if (limitMs === 0 || limitMs === Infinity) return work();
    const problem = `It timed out in ${limitMs}ms. To allow more, raise the test's timeout.`;
    let expire = (): void => {};
    const expired = new Promise<never>((_, reject) => (expire = () => reject(new Error(problem))));
    expired.catch(() => {});
    return this.within(limitMs, expire, () => Promise.race([work(), expired]));
  }

  /** After the test's hooks, which may assert too. Gives the failures that nobody awaited. */
  async close(): Promise<unknown[]> {
    const errors = this.task.result?.errors?.slice(this.#earlierErrors) ?? [];
    const reported = errors.map(({ name, message }) => `${name}: ${message}`);
    // The errors of a skipped test are dropped, so those are left for the end of the file.
    const forgotten = hasSkippedItself(this.task) ? [] : await this.pending.forgotten(reported);
    this.closed = true;
    return forgotten;
  }

  /** Hands what was recorded to the reporters, and returns this try's part of it. */
  finish(thrown: unknown[]): RecordedAttempt | undefined {
    const { name, result, meta, fails } = this.task;
    const errors = [...(result?.errors?.slice(this.#earlierErrors) ?? []), ...flatten(thrown)];
    const [{ tries }, retry] = [this, result?.retryCount ?? 0];
    // A retried test counts by its last try.
    if (tries.last && tries.last.retry < retry) tallies.discard(tries.last.key);
    tries.last = { retry, key: this.recorder };
    if (fails && errors.length > 0 && (errors.some(isFault) || this.log.hasRefusedOutage)) {
      suspendFails(this.task);
    }
    const recorder = recorderOf(this.task);
    const recorded = recorder.finish(this.recorder, {
      name,
      repeat: result?.repeatCount ?? 0,
      retry,
      errors,
    });
    this.recorder.privacy.revise(errors);
    this.recorder.privacy.release();
    if (recorder.hasFailed) noteFailed(this.task, recorder);
    if (recorded) Object.assign(meta, { adjudge: recorded });
    return recorded?.attempts.at(-1);
  }
}

/** Follows a test through its awaits, where concurrent tests make any global wrong. */
export const attempts = shared("vitest.attempts", () => {
  const hooks = workerConfig() && globalThis.process?.getBuiltinModule?.("node:async_hooks");
  return hooks ? new hooks.AsyncLocalStorage<Attempt>() : undefined;
});

/** The running attempts that `attempts` cannot find: with no hooks of ours, or in a browser. */
export const running = shared("vitest.running", () => new WeakMap<RunnerTestCase, Attempt>());

function adopt(task: RunnerTestCase): Attempt {
  const attempt = new Attempt(task);
  running.set(task, attempt);
  // Last, so that it sees what the others settle.
  lastOnFinished(task, async () => {
    const forgotten = await attempt.close();
    running.delete(task);
    attempt.finish(forgotten);
    if (forgotten.length > 0) throw new AggregateError(forgotten);
  });
  return attempt;
}

/** `guess` stands in for a test that was declared without our hooks. */
export function currentAttempt(guess = latestTask()): Attempt | undefined {
  const attempt = attempts?.getStore();
  if (attempt) return attempt;
  return guess?.type === "test" ? (running.get(guess) ?? adopt(guess)) : undefined;
}

/** For each test that runs under our hooks, its attempt or the sample that is under way. */
const innermost = shared("vitest.innermost", () => new Map<RunnerTestCase, Attempt>());

export const vitestAdapter: Adapter = {
  runner: "vitest",
  currentTest: () => currentAttempt() ?? (workerConfig() && outsideTests),
  possibleTests: () => (attempts?.getStore()?.closed === false ? [] : [...innermost.values()]),
};

export async function runAs<T>(attempt: Attempt, work: () => Promise<T>): Promise<T> {
  const known = attempts ? innermost : running;
  const outer = known.get(attempt.task);
  known.set(attempt.task, attempt);
  try {
    return await (attempts ? attempts.run(attempt, work) : work());
  } finally {
    if (outer) known.set(attempt.task, outer);
    else known.delete(attempt.task);
  }
}
