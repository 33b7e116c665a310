// All that adjudge uses of Playwright beyond its public API. Each has a fallback if it is gone.
import type { FullConfig, FullProject, Locator, TestInfo } from "@playwright/test";
import { shared } from "../../host/shared.js";
import { isPlaywrightWorker } from "../detect.js";

/** The time limit of a test, hook or fixture, in milliseconds. Zero is none. */
export interface TimeSlot {
  timeout: number;
}

type Callback = () => Promise<void>;

interface InternalTestInfo {
  _timeoutManager?: { _running?: { slot?: TimeSlot }; _currentSlot?: () => TimeSlot };
  _onDidFinishTestFunctionCallbacks?: Set<Callback>;
  _onDidFinishTestFunction?: Callback;
}

/** `info.timeout` is the test's limit even in a hook, where `info.setTimeout` sets the hook's. */
export function currentSlot(info: TestInfo): TimeSlot | undefined {
  const manager = (info as InternalTestInfo)._timeoutManager;
  return manager?._running?.slot ?? manager?._currentSlot?.();
}

/** Runs `callback` before `afterEach`, while the page is open. A fixture's teardown is later. */
export function afterBody(info: TestInfo, callback: Callback): void {
  const internal = info as InternalTestInfo;
  const { _onDidFinishTestFunctionCallbacks: all, _onDidFinishTestFunction: earlier } = internal;
  if (all) return void all.add(callback);
  internal._onDidFinishTestFunction = () => callback().finally(earlier);
}

/**
 * A worker that is told to stop ends by calling `process.exit`, and no hook runs that late. This
 * makes the exit wait for `finish`, whose errors fail the run as those of a worker's fixtures would.
 */
export function beforeWorkerExit(finish: () => Promise<unknown[]>): void {
  const exit = process.exit.bind(process);
  let isStopping = false;
  (process as NodeJS.EventEmitter).prependListener("message", (message?: { method?: string }) => {
    isStopping ||= message?.method === "__stop__";
  });
  process.exit = ((code) => {
    if (!isStopping || !process.connected) return exit(code);
    void finish().then((thrown) => {
      const fatalErrors = thrown.map((error) => {
        const { message = String(error), stack } = Object(error) as Partial<Error>;
        return { message, stack };
      });
      if (fatalErrors.length === 0) return exit(code);
      const params = { method: "teardownErrors", params: { fatalErrors } };
      process.send?.({ method: "__dispatch__", params }, () => exit(code));
    });
  }) as typeof process.exit;
}

/** Keeps the calls that `work` makes out of the report's steps and the trace. */
export function unreported<T>(locator: Locator, work: () => Promise<T>): Promise<T> {
  const page = locator.page() as { _wrapApiCall?(call: typeof work, how: object): Promise<T> };
  return page._wrapApiCall?.(work, { internal: true }) ?? work();
}

/** The running test, if this is a Playwright worker. It needs no import of Playwright. */
export function currentTestInfo(): TestInfo | undefined {
  if (!isPlaywrightWorker()) return undefined;
  try {
    const require = process
      .getBuiltinModule("node:module")
      .createRequire(process.argv[1] as string);
    return (require("playwright/test") as typeof import("@playwright/test")).test.info();
  } catch {
    // It throws between tests.
    return undefined;
  }
}

/** The export `name` of the first of these files of Playwright's `lib` that has it. */
function exported<T>(name: string, ...files: string[]): T | undefined {
  for (const file of files) {
    try {
      const entry = process.getBuiltinModule("node:fs").realpathSync(process.argv[1] as string);
      const require = process.getBuiltinModule("node:module").createRequire(entry);
      const path = require.resolve("playwright/package.json").replace(/package\.json$/, "lib/");
      const found = (require(path + file) as Record<string, T | undefined>)[name];
      if (found) return found;
    } catch {
      // Its files have moved between versions.
    }
  }
  return undefined;
}

export function isLoadingTestFile(): boolean {
  const name = "currentlyLoadingFileSuite";
  return Boolean(exported<() => unknown>(name, "globals.js", "common/globals.js")?.());
}

type Body = (fixtures: object, info: TestInfo) => unknown;

interface Suite {
  parent?: Suite;
  _hooks?: { type: string; fn: Body }[];
}

interface Worker {
  _runTest?: (test: { fn: Body; parent?: Suite }, ...rest: unknown[]) => unknown;
  unhandledError?: (error: unknown) => void;
  dispatchEvent: (this: Worker) => void;
  _project?: { project: FullProject };
}

/** Nothing exports the worker, but it shows itself when it passes on what is printed. */
function findWorker(): Worker | undefined {
  const files = ["common/index.js", "common/process.js"];
  const prototype = exported<{ prototype: Worker }>("ProcessRunner", ...files)?.prototype;
  if (!prototype) return undefined;
  const { dispatchEvent } = prototype;
  const found: Worker[] = [];
  prototype.dispatchEvent = function () {
    found.push(this);
  };
  try {
    process.stdout.write("");
  } finally {
    prototype.dispatchEvent = dispatchEvent;
  }
  return found[0];
}

function worker(): Worker | undefined {
  if (!isPlaywrightWorker()) return undefined;
  return shared("playwright.worker", () => ({ worker: findWorker() })).worker;
}

/** The one project that this worker runs, once the configuration has loaded. */
export function workersProject(): FullProject | undefined {
  return worker()?._project?.project;
}

/**
 * Runs each test's body and hooks through `around`. Not `beforeAll` or a fixture, which start
 * what later tests use, such as a browser or a server.
 */
export function aroundBodies(around: (info: TestInfo, body: () => unknown) => unknown): void {
  const [own, wrapped] = [worker(), new WeakSet<Body>()];
  const runTest = own?._runTest?.bind(own);
  if (!own || !runTest) return;
  const wrap = (holder: { fn: Body }): void => {
    const { fn } = holder;
    if (wrapped.has(fn)) return;
    const body: Body = (fixtures, info) => around(info, () => fn(fixtures, info));
    // Playwright reads the fixtures' names from the function's text.
    holder.fn = Object.assign(body, { toString: () => fn.toString() });
    wrapped.add(holder.fn);
  };
  own._runTest = (test, ...rest) => {
    wrap(test);
    for (let suite = test.parent; suite; suite = suite.parent) {
      for (const hook of suite._hooks ?? []) if (hook.type !== "beforeAll") wrap(hook);
    }
    return runTest(test, ...rest);
  };
}

/** Playwright charges an unhandled error to whichever test is running, unless `take` takes it. */
export function divertUnhandled(take: (error: unknown) => boolean): void {
  const own = worker();
  const charge = own?.unhandledError?.bind(own);
  if (own && charge) own.unhandledError = (error) => void (take(error) || charge(error));
}

interface ProjectSuite {
  project: (this: ProjectSuite) => unknown;
  _fullProject?: { fullConfig?: { config?: FullConfig } };
}

/** Without a reporter, the main process shows its configuration only on the suites that it reports. */
export function onConfig(callback: (config: FullConfig) => void): void {
  const tests = exported<{ Suite?: { prototype: ProjectSuite } }>("test", "common/index.js");
  const prototype = tests?.Suite?.prototype;
  if (!prototype) return;
  const [{ project }, seen] = [prototype, new WeakSet<FullConfig>()];
  prototype.project = function () {
    const config = this._fullProject?.fullConfig?.config;
    if (config && !seen.has(config)) {
      seen.add(config);
      callback(config);
    }
    return project.call(this);
  };
}
