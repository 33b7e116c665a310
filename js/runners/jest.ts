// Keeps a Jest test open until its assertions have settled. Jest itself then charges a forgotten
// failure, as an unhandled rejection, to the test that made it.
import { followActivity, stopFollowing } from "../assert/activity.js";
import { Failures } from "../assert/failures.js";
import { settleLeftovers } from "../assert/leftovers.js";
import { closeScope, openTestFile, processScope } from "../assert/process-scope.js";
import type { Adapter, TestScope } from "../assert/scope.js";
import { readEnv } from "../host/env.js";
import { LONGEST_TIMER_MS, nextTurn } from "../host/natives.js";
import { shared } from "../host/shared.js";
import { callSite } from "../host/stack.js";
import { currentLimit, type JestTest, takeOverTimeout } from "./jest-timeout.js";

interface RunState {
  unhandledErrors: unknown[];
  testTimeout: number;
  currentlyRunningTest?: JestTest;
}

interface JestEvent {
  name: string;
  test?: JestTest;
  describeBlock?: { parent?: object };
}

type Handler = (event: JestEvent, state: RunState) => unknown;

interface JestGlobals {
  afterEach?: (hook: () => Promise<void>, timeoutMs: number) => void;
  beforeEach?: (hook: () => void) => void;
  afterAll?: JestGlobals["afterEach"];
  [key: symbol]: unknown;
}

const globals = globalThis as unknown as JestGlobals;
const ENDINGS = /^(test_fn|hook)_(success|failure)$/;

const state = shared("jest", () => ({
  hooked: false,
  /** A set-up file loads adjudge for every test file, and most may have no use for it. */
  isUsed: false,
  running: new Set<Promise<unknown>>(),
  failures: new Map<string | undefined, Failures>(),
  /** For each running test, what gives its timeout back to Jest. */
  timeouts: new Map<JestTest | undefined, () => void>(),
}));

function startBody(test: JestTest | undefined, { testTimeout }: RunState): void {
  if (test) state.timeouts.set(test, takeOverTimeout(test, testTimeout));
}

function endBody(test: JestTest | undefined): void {
  state.timeouts.get(test)?.();
  state.timeouts.delete(test);
}

function startFile(): void {
  state.hooked = true;
  openTestFile();
  followActivity();
}

async function drain(): Promise<void> {
  while (state.running.size > 0) {
    await Promise.allSettled(state.running);
    // Node reports unhandled rejections between turns.
    await nextTurn();
  }
}

/** Jest hears of a failure by itself, as an unhandled rejection. */
async function awaitLeftovers(): Promise<void> {
  const settle = (): Promise<[]> => drain().then(() => []);
  await settleLeftovers(() => [jestState()?.testPath ?? ""], state.isUsed, settle);
  stopFollowing();
}

async function endFile(): Promise<void> {
  await drain();
  const error = closeScope("this file");
  if (error) throw error;
}

/** Jest 30 shares its event handlers, which can be joined at any time, with or without globals. */
function joinHandlers(): void {
  const handlers = globals[Symbol.for("EVENT_HANDLERS")] as Handler[] | undefined;
  const first = handlers?.[0];
  if (state.hooked || !first) return;
  startFile();
  // First, because a later handler collects the test's unhandled rejections.
  handlers[0] = (event, runState) => {
    const next = (): unknown => first(event, runState);
    if (event.name === "test_fn_start") startBody(event.test, runState);
    else if (/^test_(fn_|done)/.test(event.name)) endBody(event.test);
    // The last moment at which Jest charges a rejection to a test that has ended.
    if (event.name === "run_describe_finish" && !event.describeBlock?.parent) {
      return awaitLeftovers().then(next);
    }
    if (event.name !== "run_finish") return ENDINGS.test(event.name) ? drain().then(next) : next();
    return endFile()
      .catch((error: unknown) => runState.unhandledErrors.push(error))
      .then(next);
  };
}

type MatchersObject = { state?: { currentTestName?: string; testPath?: string } } | undefined;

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
  state.isUsed ||= Boolean(jest?.testPath && callSite().stack?.includes(jest.testPath));
  const isCollecting = jest && jest.currentTestName === undefined;
  if (state.hooked || !isCollecting || !globals.afterEach) return;
  startFile();
  const isState = ({ description }: symbol): boolean => description === "JEST_STATE_SYMBOL";
  const key = Object.getOwnPropertySymbols(globalThis).find(isState);
  const run = key && (globals[key] as RunState);
  if (run) globals.beforeEach?.(() => startBody(run.currentlyRunningTest, run));
  globals.afterEach(() => {
    endBody(run?.currentlyRunningTest);
    return drain();
  }, LONGEST_TIMER_MS);
  globals.afterAll?.(() => awaitLeftovers().then(endFile), LONGEST_TIMER_MS);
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
  adaptHost(host) {
    const adapted = processScope.adaptHost(host);
    return { ...adapted, inLine: currentLimit()?.deadline.inLine ?? adapted.inLine };
  },
  get signal() {
    return currentLimit()?.signal;
  },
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
    state.isUsed = true;
    joinHandlers();
    return state.hooked ? test : undefined;
  },
};
