// Keeps a Jest test open until its assertions have settled. Jest itself then charges a forgotten
// failure, as an unhandled rejection, to the test that made it.
import { Failures } from "../assert/failures.js";
import { processScope, reportOutages } from "../assert/process-scope.js";
import type { Adapter, TestScope } from "../assert/scope.js";
import { readEnv } from "../host/env.js";
import { nextTurn } from "../host/natives.js";
import { shared } from "../host/shared.js";

type Handler = (event: { name: string }, state: { unhandledErrors: unknown[] }) => unknown;

interface JestGlobals {
  afterEach?: (hook: () => Promise<void>, timeoutMs: number) => void;
  afterAll?: JestGlobals["afterEach"];
  [key: symbol]: unknown;
}

const globals = globalThis as unknown as JestGlobals;
const ENDINGS = /^(test_fn|hook)_(success|failure)$/;
/** Every request to a judge has a time limit of its own. */
const NO_TIME_LIMIT = 2 ** 31 - 1;

const state = shared("jest", () => ({
  hooked: false,
  running: new Set<Promise<unknown>>(),
  failures: new Map<string | undefined, Failures>(),
}));

async function drain(): Promise<void> {
  while (state.running.size > 0) {
    await Promise.allSettled(state.running);
    // Node reports unhandled rejections between turns.
    await nextTurn();
  }
}

async function endFile(): Promise<void> {
  await drain();
  const error = reportOutages("this file");
  if (error) throw error;
}

/** Jest 30 shares its event handlers, which can be joined at any time, with or without globals. */
function joinHandlers(): void {
  const handlers = globals[Symbol.for("EVENT_HANDLERS")] as Handler[] | undefined;
  const first = handlers?.[0];
  if (state.hooked || !first) return;
  state.hooked = true;
  // First, because a later handler collects the test's unhandled rejections.
  handlers[0] = (event, runState) => {
    const next = (): unknown => first(event, runState);
    if (event.name !== "run_finish") return ENDINGS.test(event.name) ? drain().then(next) : next();
    return endFile()
      .catch((error: unknown) => runState.unhandledErrors.push(error))
      .then(next);
  };
}

type MatchersObject = { state?: { currentTestName?: string } } | undefined;

/** Vitest shares that object, but keeps its state elsewhere. */
function jestState(): NonNullable<MatchersObject>["state"] {
  return (globals[Symbol.for("$$jest-matchers-object")] as MatchersObject)?.state;
}

export function isJest(): boolean {
  return Boolean(jestState() ?? readEnv("JEST_WORKER_ID"));
}

/** Jest 29 has only hooks, which must be added before its tests start. */
export function hookIntoJest(): void {
  joinHandlers();
  const jest = jestState();
  const isCollecting = jest && jest.currentTestName === undefined;
  if (state.hooked || !isCollecting || !globals.afterEach) return;
  state.hooked = true;
  globals.afterEach(drain, NO_TIME_LIMIT);
  globals.afterAll?.(endFile, NO_TIME_LIMIT);
}

function hold<T>(assertion: Promise<T>): Promise<T> {
  state.running.add(assertion);
  const forget = (): unknown => nextTurn().then(() => state.running.delete(assertion));
  assertion.then(forget, forget);
  // A fresh promise, since one that has a handler of ours is never reported as unhandled.
  return assertion.then();
}

const test: TestScope = {
  ...processScope,
  watch: hold,
  track: hold,
  /** By the test's name, which is all that `jest.retryTimes` keeps from one try to the next. */
  get failures() {
    const name = jestState()?.currentTestName;
    if (!state.failures.has(name)) state.failures.set(name, new Failures());
    return state.failures.get(name);
  },
};

export const jestAdapter: Adapter = {
  runner: "jest",
  currentTest() {
    joinHandlers();
    return state.hooked ? test : undefined;
  },
};
