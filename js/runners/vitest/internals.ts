// All that adjudge uses of Vitest beyond its public API.
//
// It imports only types, because plain `adjudge` loads it in a worker of any version of Vitest.
// What it needs of Vitest's exports, it is given.
import type * as Vitest from "vitest";
import type {
  RunnerTask,
  RunnerTestCase,
  RunnerTestFile,
  SerializedConfig,
  TestContext,
} from "vitest";
import type { TestCase, TestSuite, Vitest as VitestInstance } from "vitest/node";
import type { RunError } from "../../host/wasm/run.js";
import type { TestReport, VariantLevel } from "../../record/cases.js";

type AnyFunction = (this: unknown, ...args: unknown[]) => unknown;

interface WorkerState {
  config: SerializedConfig & { runner?: string };
  current?: RunnerTask;
  filepath?: string;
  rpc?: Record<string, (...args: unknown[]) => Promise<unknown>>;
  providedContext?: Record<string, unknown>;
  evaluatedModules?: { fileToModulesMap?: Map<string, unknown> };
  ctx?: { files: unknown[] };
  onCleanup?(listener: () => unknown): void;
}

/** The global that every worker of Vitest's has. */
export const WORKER_STATE = "__vitest_worker__";

function worker(): WorkerState | undefined {
  return (globalThis as { [WORKER_STATE]?: WorkerState })[WORKER_STATE];
}

export function workerConfig(): WorkerState["config"] | undefined {
  return worker()?.config;
}

/** Whether each test file runs in a sandbox of its own, inside a worker that outlives it. */
export function isVmPool(): boolean {
  return workerConfig()?.pool.startsWith("vm") ?? false;
}

/** The task that started last, which under concurrency may not be the caller's. */
export function latestTask(): RunnerTask | undefined {
  return worker()?.current;
}

/** As `inject`, with no import of Vitest. */
export function provided(key: string): unknown {
  return worker()?.providedContext?.[key];
}

/** In watch mode, makes the running test file depend on a file that it does not import. */
export function rerunOnChange(path: string): void {
  const { config, filepath, rpc } = worker() ?? {};
  if (!config?.watch || !filepath) return;
  const id = path.replaceAll("\\", "/");
  // A failure here must not fail the tests.
  const ask = (method: string, ...args: unknown[]): void =>
    void rpc?.[method]?.(...args).catch(() => {});
  ask("ensureModuleGraphEntry", id, filepath);
  // Vite watches a file outside the root only once it has loaded it.
  if (!id.startsWith(`${config.root}/`)) ask("fetch", `${id}?raw`, undefined, "ssr");
}

/** Tells the main process again of tests that have ended, with no event for reporters. */
export async function resend(tasks: RunnerTask[]): Promise<void> {
  // A browser's method of this name takes other arguments.
  if (workerConfig()?.browser.name) return;
  const packs = tasks.map(({ id, result, meta }) => [id, result, meta]);
  await worker()?.rpc?.onTaskUpdate?.(packs, []);
}

/** The files of the user's own that this worker has loaded. */
export function usersModules(): string[] {
  const files = [...(worker()?.evaluatedModules?.fileToModulesMap?.keys() ?? [])];
  return files.filter((file) => !file.includes("/node_modules/"));
}

/** What `listener` throws is a teardown error. A `vm` pool would keep each file's sandbox for it. */
export function atWorkerEnd(listener: () => unknown): void {
  if (!isVmPool()) worker()?.onCleanup?.(listener);
}

/** Nothing exports the set of those listeners, but it shows itself when one is added. */
function workerEndListeners(): Set<() => unknown> | undefined {
  const [add, found] = [Reflect.get(Set.prototype, "add"), [] as Set<() => unknown>[]];
  Set.prototype.add = function (this: Set<() => unknown>) {
    found.push(this);
    return this;
  };
  try {
    atWorkerEnd(() => {});
  } finally {
    Set.prototype.add = add;
  }
  return found[0];
}

/**
 * Vitest tears down a worker's fixtures when the run may be over, too late for a failure to count.
 * If the worker runs no other file, this does it now. Vitest still hears how it went.
 */
export function endWorkerFixtures(ours: () => unknown): Promise<unknown> | undefined {
  const isOnlyFile = workerConfig()?.isolate && worker()?.ctx?.files.length === 1;
  const listeners = isOnlyFile ? workerEndListeners() : undefined;
  if (!listeners) return undefined;
  const ended = Promise.all([...listeners].filter((it) => it !== ours).map((it) => it()));
  listeners.clear();
  listeners.add(() => ended);
  return ended;
}

/** What failed while workers were being stopped. Vitest's exit code may not show it. */
export function teardownErrors(vitest: VitestInstance): unknown[] {
  const isLate = (error: unknown): boolean =>
    (error as { type?: string }).type === "Teardown Error";
  return vitest.state.getUnhandledErrors().filter(isLate);
}

/** Unlike `onTestFinished`, this runs after the handlers that the test has added already. */
export function lastOnFinished(task: RunnerTestCase, handler: () => unknown): void {
  ((task as { onFinished?: unknown[] }).onFinished ??= []).unshift(handler);
}

/** Runs `hook` at the end of `file`, with no time limit, even if a hook of the user's throws. */
export function afterFile(
  TestRunner: typeof Vitest.TestRunner,
  file: RunnerTestFile,
  hook: () => unknown,
): void {
  const side = workerConfig()?.sequence.hooks === "stack" ? "push" : "unshift";
  TestRunner.getSuiteHooks(file).afterAll[side](hook);
}

/** Runs `hook` after the user's own `afterAll` hooks, unless one of them throws. */
export function lastAfterFile(
  TestRunner: typeof Vitest.TestRunner,
  file: RunnerTestFile,
  hook: () => unknown,
): void {
  const side = workerConfig()?.sequence.hooks === "stack" ? "unshift" : "push";
  TestRunner.getSuiteHooks(file).afterAll[side](hook);
}

/** Vitest's `TestRunner`, with no import of Vitest. A browser and versions before 4.1 have none. */
export function workersTestRunner(): typeof Vitest.TestRunner | undefined {
  return (globalThis as { __vitest_index__?: typeof Vitest }).__vitest_index__?.TestRunner;
}

function failFile(file: RunnerTestFile, thrown: unknown[]): void {
  if (thrown.length === 0) return;
  const errors = thrown.map((error) => {
    const {
      name,
      message = String(error),
      stack,
      code,
      key,
    } = Object(error) as Error & { code?: string; key?: string };
    return { name, message, stack, ...(code && { code }), ...(key && { key }) };
  });
  const result = (file.result ??= { state: "fail" });
  Object.assign(result, { state: "fail", errors: [...(result.errors ?? []), ...errors] });
}

type SuiteHook = (this: unknown, suite: RunnerTask) => unknown;

/** Calls `finish` after every hook and fixture of a file. The errors that it gives fail the file. */
export function hookAfterFiles(
  TestRunner: typeof Vitest.TestRunner,
  finish: (file: RunnerTestFile) => Promise<unknown[]>,
): void {
  const prototype = TestRunner.prototype as unknown as Record<string, SuiteHook | undefined>;
  const precede = (name: string, applies: (file: RunnerTask) => boolean): void => {
    const own = prototype[name];
    prototype[name] = async function (suite) {
      if (suite === suite.file && applies(suite)) failFile(suite.file, await finish(suite.file));
      return own?.call(this, suite);
    };
  };
  precede("onAfterRunSuite", () => true);
  // A file that runs no test never gets that far.
  precede(
    "onBeforeRunSuite",
    ({ mode, result }) => /^(skip|todo)$/.test(mode) || result?.state === "fail",
  );
}

/** As `context.annotate`, which refuses once the body has ended or a soft assertion has failed. */
export function annotate(task: RunnerTestCase, message: string, type: string): Promise<unknown> {
  const { result } = task;
  const state = result?.state;
  if (result) result.state = "run";
  try {
    return task.context.annotate(message, type);
  } finally {
    if (result && state) result.state = state;
  }
}

export function expectToFail(task: RunnerTestCase, fails: boolean): void {
  task.fails = fails;
}

/** A timeout that Vitest takes for 0, which is no limit, and that we can tell from a user's 0. */
export const NO_TIMER = -0;

/** Changes what reporters and tests see. Vitest has set its own timer, or none, already. */
export function showTimeout(task: RunnerTestCase, ms: number): void {
  task.timeout = ms;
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

/** Calls `onDeclared` for each test as it is collected, whichever `test` declared it. */
export function hookIntoDeclaring(
  TestRunner: typeof Vitest.TestRunner,
  onDeclared: (task: RunnerTestCase) => void,
): void {
  const prototype = TestRunner.prototype as unknown as Runner;
  const { extendTaskContext } = prototype;
  prototype.extendTaskContext = function (context) {
    onDeclared(context.task);
    return extendTaskContext?.call(this, context) ?? context;
  };
}

/**
 * These are the hooks of a custom runner, put on Vitest's own so that it needs no configuration.
 * What it returns says whether anything else may run a body in their place.
 */
export function hookIntoRunner(
  TestRunner: typeof Vitest.TestRunner,
  hooks: RunnerHooks,
): () => boolean {
  const prototype = TestRunner.prototype as unknown as Runner;
  // Another version of adjudge may have been here first.
  const { runTask } = prototype;
  hookIntoDeclaring(TestRunner, (task) => hooks.onDeclared(task));
  prototype.runTask = function (task) {
    const body =
      runTask?.bind(this, task) ?? (TestRunner.getTestFn(task) as () => Promise<unknown>);
    return hooks.aroundBody(task, body, this);
  };
  const ours = prototype.runTask;
  return () => Boolean(workerConfig()?.runner) || prototype.runTask !== ours;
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

/** A task's own fields reach reporters once, with its collection, and unlike `meta` none prints them. */
export function attachRows(task: RunnerTestCase, adjudgeRows: TestReport["rows"]): void {
  Object.assign(task, { adjudgeRows });
}

export function rowsOf(test: TestCase): TestReport["rows"] {
  return (test as { task?: { adjudgeRows?: TestReport["rows"] } }).task?.adjudgeRows;
}

type Gates = Pick<RunError, "missed" | "variant">;

/** An error's fields reach reporters, and Vitest prints none of an `AssertionError`'s. */
export function attachGates(error: Error, adjudgeGates: Gates): Error {
  return Object.assign(error, { adjudgeGates });
}

export function gatesOf(error: unknown): Gates | undefined {
  return (Object(error) as { adjudgeGates?: Gates }).adjudgeGates;
}

type Marked = RunnerTask & { adjudgeVariant?: Omit<VariantLevel, "suite"> };

export function attachVariant(suite: RunnerTask, adjudgeVariant: Marked["adjudgeVariant"]): void {
  Object.assign(suite, { adjudgeVariant });
}

export function isVariant(suite: RunnerTask | TestSuite): boolean {
  return (
    ("task" in suite ? (suite.task as Marked) : (suite as Marked)).adjudgeVariant !== undefined
  );
}

/** The variants that a test is in, outermost first. */
export function variantLevels(test: RunnerTask | TestCase): VariantLevel[] {
  const { suite, adjudgeVariant } = ("task" in test ? test.task : test) as Marked;
  if (!suite) return [];
  const own = adjudgeVariant ? [{ ...adjudgeVariant, suite: suite.name }] : [];
  return [...variantLevels(suite), ...own];
}

export function lastDeclared(TestRunner: typeof Vitest.TestRunner): RunnerTestCase {
  return TestRunner.getCurrentSuite().tasks.at(-1) as RunnerTestCase;
}

/**
 * Gives a function that binds a body's first parameter. Vitest reads a body's fixtures from its
 * source, and only for `test.for` does it read the second parameter's.
 */
export function inputBinder(
  TestRunner: typeof Vitest.TestRunner,
): (input: unknown, body: unknown) => unknown {
  let bound: unknown;
  const create = TestRunner.createTaskCollector as unknown as (declare: AnyFunction) => {
    for(rows: unknown[]): AnyFunction;
  };
  const collector = create((_name, _options, handler) => (bound = handler));
  return (input, body) => {
    collector.for([input])("", {}, body);
    return bound;
  };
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
