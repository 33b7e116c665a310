// The end of a test file, where the assertions that no test waited for are settled, and the file's
// inconclusive checks are told. It imports only types from Vitest, as attempt.ts does.
import type * as Vitest from "vitest";
import { followActivity, stopFollowing } from "../../assert/activity.js";
import { settleLeftovers } from "../../assert/leftovers.js";
import { outagesIn, Tallies } from "../../assert/outages.js";
import { Pending } from "../../assert/pending.js";
import { Privacy } from "../../assert/privacy.js";
import type { TestScope } from "../../assert/scope.js";
import { watchUnowned } from "../../assert/unowned.js";
import { AbortController, sleep } from "../../host/natives.js";
import { shared } from "../../host/shared.js";
import { warn } from "../../host/warn.js";
import type { Tally } from "../../host/wasm/core.js";
import { redactFailedAgain } from "./failed-tests.js";
import { isOurs } from "./faults.js";
import {
  atWorkerEnd,
  endWorkerFixtures,
  hookAfterFiles,
  isVmPool,
  lastAfterFile,
  provided,
  usersModules,
  workerConfig,
} from "./internals.js";

/** Provided by the plugin or the reporter, which then add up the tallies of all files. */
export const COUNTS_THE_RUN = "adjudge:counts-the-run";

/** As long as Vitest itself waits for a worker to stop. */
const TEARDOWN_MS = 60_000;

export interface FileMeta {
  adjudgeChecks?: Tally[];
}

const state = shared("vitest.file", () => ({
  TestRunner: undefined as typeof Vitest.TestRunner | undefined,
  tallies: new Tallies(),
  outsideTests: new Pending(),
  withOwnHook: new WeakSet<object>(),
}));

export const { tallies } = state;

function tellOutages(file: Vitest.RunnerTestFile): Error[] {
  const adjudgeChecks = tallies.take();
  if (!adjudgeChecks) return [];
  ((file.meta as FileMeta).adjudgeChecks ??= []).push(adjudgeChecks);
  if (provided(COUNTS_THE_RUN)) return [];
  const outages = outagesIn(file.name, adjudgeChecks);
  if (outages && !outages.fails) warn(`adjudge: ${outages.line}`);
  if (!outages?.fails) return [];
  const message = `${outages.line} To count the whole run, and not each file, add adjudge's plugin.`;
  return [Object.assign(new Error(message), { name: "AssertionError", stack: message })];
}

/** `isLast` says that all of the file's hooks and fixtures have ended. */
async function finishFile(file: Vitest.RunnerTestFile, isLast = false): Promise<unknown[]> {
  await redactFailedAgain();
  Privacy.releaseAll();
  const files = (): string[] => [file.filepath, ...usersModules()];
  const settle = (): Promise<unknown[]> => settleLeftovers(files, !tallies.isEmpty);
  // What is left over may still need the worker's fixtures, whose teardown may leave more.
  const forgotten = await settle();
  if (isLast) forgotten.push(...(await tearDownWorker()), ...(await settle()));
  // There each file has its own copy of adjudge, and its worker's fixtures have ended with it.
  if (isVmPool()) stopFollowing();
  return [...forgotten, ...tellOutages(file)];
}

/** Gives the failure of an assertion that a fixture awaited. Any other error is left to Vitest. */
async function tearDownWorker(): Promise<unknown[]> {
  const ended = endWorkerFixtures(finishWorker);
  if (!ended) return [];
  const timer = new AbortController();
  try {
    await Promise.race([ended, sleep(TEARDOWN_MS, timer.signal)]);
    return [];
  } catch (error) {
    return [error].filter(isOurs);
  } finally {
    timer.abort();
  }
}

/** For a worker that files share. It runs beside the fixtures' teardown, as for any leftover. */
async function finishWorker(): Promise<void> {
  const forgotten = await settleLeftovers(usersModules, false);
  for (const error of provided(COUNTS_THE_RUN) ? [] : forgotten) {
    warn(`adjudge: ${String(error)}\nThis may be too late to fail the run. Add adjudge's plugin.`);
  }
  if (forgotten.length > 0) throw forgotten[0];
}

export function hookIntoFileEnd(TestRunner: typeof Vitest.TestRunner | undefined): void {
  if (state.TestRunner || !TestRunner) return;
  state.TestRunner = TestRunner;
  followActivity();
  hookAfterFiles(TestRunner, (file) => finishFile(file, true));
  atWorkerEnd(finishWorker);
}

/** A custom runner may pass over our hook, so its files get an `afterAll` too. */
export function requireFileEnd(file: Vitest.RunnerTestFile): void {
  if (!workerConfig()?.runner || !state.TestRunner || state.withOwnHook.has(file)) return;
  state.withOwnHook.add(file);
  lastAfterFile(state.TestRunner, file, async () => {
    const errors = await finishFile(file);
    if (errors.length > 0) throw new AggregateError(errors);
  });
}

function watch<T>(assertion: Promise<T>): Promise<T> {
  const watched = state.outsideTests.watch(assertion);
  // Where the file's end may pass unseen, a failure must be an unhandled rejection.
  return state.TestRunner && !workerConfig()?.runner ? watched : watchUnowned(watched);
}

/** For a `describe` body, a suite's hooks, and whatever a test left running. */
export const outsideTests: TestScope = {
  watch,
  track: watch,
  count: (tally) => tallies.add(tally),
};
