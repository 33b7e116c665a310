// All that adjudge uses of Vitest beyond its public API.
//
// It imports only types, because plain `adjudge` loads it in a worker of any version of Vitest.
// What it needs of Vitest's exports, it is given.
import type * as Vitest from "vitest";
import type { RunnerTask, RunnerTestCase, SerializedConfig, TestContext } from "vitest";

type AnyFunction = (this: unknown, ...args: unknown[]) => unknown;

interface WorkerState {
  config: SerializedConfig & { runner?: string };
  current?: RunnerTask;
  providedContext?: Record<string, unknown>;
}

function worker(): WorkerState | undefined {
  return (globalThis as { __vitest_worker__?: WorkerState }).__vitest_worker__;
}

export function workerConfig(): WorkerState["config"] | undefined {
  return worker()?.config;
}

/** The task that started last, which under concurrency may not be the caller's. */
export function latestTask(): RunnerTask | undefined {
  return worker()?.current;
}

/** As `inject`, with no import of Vitest. */
export function provided(key: string): unknown {
  return worker()?.providedContext?.[key];
}

/** Unlike `onTestFinished`, this runs after the handlers that the test has added already. */
export function lastOnFinished(task: RunnerTestCase, handler: () => void): void {
  ((task as { onFinished?: unknown[] }).onFinished ??= []).unshift(handler);
}

/** Where Vitest's `expect` notes the test to which it hands a soft failure. */
export const TEST_FLAG = "vitest-test";

export interface Runner {
  cancelRun: boolean;
  snapshotClient: { clearTest(file: string, id: string): void };
  onAfterTryTask(task: RunnerTestCase): unknown;
  extendTaskContext?: (this: Runner, context: TestContext) => TestContext;
  /** Vitest calls it, if it is there, in place of a test's fixtures and body. */
  runTask?: (this: Runner, task: RunnerTestCase) => Promise<unknown>;
}

export interface RunnerHooks {
  onDeclared(task: RunnerTestCase): void;
  aroundBody(task: RunnerTestCase, body: () => Promise<unknown>, runner: Runner): Promise<unknown>;
}

/** These are the hooks of a custom runner, put on Vitest's own so that it needs no configuration. */
export function hookIntoRunner(TestRunner: typeof Vitest.TestRunner, hooks: RunnerHooks): void {
  const prototype = TestRunner.prototype as unknown as Runner;
  // Another version of adjudge may have been here first.
  const { extendTaskContext, runTask } = prototype;
  prototype.extendTaskContext = function (context) {
    hooks.onDeclared(context.task);
    return extendTaskContext?.call(this, context) ?? context;
  };
  prototype.runTask = function (task) {
    const body =
      runTask?.bind(this, task) ?? (TestRunner.getTestFn(task) as () => Promise<unknown>);
    return hooks.aroundBody(task, body, this);
  };
}

export function isCancelled(runner: Runner): boolean {
  return runner.cancelRun;
}

/** Whether the body has called `context.skip()`. */
export function hasSkippedItself({ result }: RunnerTestCase): boolean {
  return Boolean((result as { pending?: boolean } | undefined)?.pending);
}

/** Lets the next execution of a body meet the same snapshots as the first. */
export function rewindSnapshots(runner: Runner, task: RunnerTestCase): void {
  runner.snapshotClient.clearTest(task.file.filepath, task.id);
}

/** Throws if the body broke `expect.assertions`, `expect.hasAssertions` or `requireAssertions`. */
export function checkAssertionCount(runner: Runner, task: RunnerTestCase): unknown {
  return runner.onAfterTryTask(task);
}

/** Reading `context.expect` would create it, and Vitest would then count only its assertions. */
export function ownExpectOf({ context }: RunnerTestCase): TestContext["expect"] | undefined {
  return (context as { _local?: boolean })._local ? context.expect : undefined;
}

/** Returns what puts the test's own signal back. */
export function replaceSignal({ context }: RunnerTestCase, signal: AbortSignal): () => void {
  const own = context.signal;
  Object.assign(context, { signal });
  return () => void Object.assign(context, { signal: own });
}

/** Takes the errors that soft assertions have put on the test since this was called. */
export function collectSoftErrors(task: RunnerTestCase): () => unknown[] {
  const result = task.result as NonNullable<RunnerTestCase["result"]>;
  const [state, earlier] = [result.state, result.errors?.length ?? 0];
  return () => {
    const soft = result.errors?.splice(earlier) ?? [];
    if (result.errors?.length === 0) result.errors = undefined;
    result.state = state;
    return soft;
  };
}

/**
 * The function behind `test` or `describe`. It takes the modifiers, such as `skip`, as `this`, and
 * each link of a chain copies its methods from it.
 */
export function unchained<Methods = object>(chainable: object): AnyFunction & Methods {
  return (chainable as { fn: AnyFunction & Methods }).fn;
}

interface Chain {
  getFixtures(): unknown;
  mergeContext(context: object): void;
}

/** Gives one `test` the fixtures of another. Each keeps them under its only symbol. */
export function copyFixtures(from: object, to: object): void {
  const chainOf = (test: object): Chain =>
    Reflect.get(test, Object.getOwnPropertySymbols(test)[0] as symbol) as Chain;
  chainOf(to).mergeContext({ fixtures: chainOf(from).getFixtures() });
}
