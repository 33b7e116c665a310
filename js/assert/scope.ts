// The contract between assertions and runners: an adapter says which test is running, and that
// test's scope says how an assertion belongs to it.
import type { Clock } from "../host/host.js";
import { shared } from "../host/shared.js";
import type { Evaluation, Host, JudgeConfig, Request, Tally } from "../host/wasm/core.js";
import type { AppCall } from "../host/wasm/judge.js";
import type { Privacy } from "./privacy.js";
import type { Failures } from "./failures.js";
import type { Matcher } from "./matcher.js";

/** One use of a matcher. */
export interface Call {
  name: string;
  matcher: Matcher;
  received: unknown;
  args: unknown[];
  negated: boolean;
  /** Whether the options are written as for `langsmith/vitest`. */
  langsmith?: boolean;
  /** Whether a failing verdict is returned, and fails nothing. */
  isCheck?: boolean;
  /** Whether the value is whatever an eval returned, and not one that the user chose. */
  implicit?: boolean;
  /** The input of the eval whose output this is. */
  input?: unknown;
}

/** Follows one call to its end. */
export interface Witness {
  /** `forms` names the fields of `check` that hold a value's JSON. */
  asked(check: Request["check"], configs: unknown[], forms?: Request["forms"]): void;
  answered(evaluation: Evaluation): void;
  failed(error: unknown): void;
  /** Prints a prompt or reply, once no later check can find anything private in it. */
  show?: (text: string, title?: string) => void;
}

/** The app's own calls during one sample of a test. */
export interface AppLog {
  /** Until the function that it returns is called, the call counts as `begun` says. */
  beginCall(begun: AppCall): (ended: AppCall) => void;
  readonly privacy: Privacy;
}

/** What a runner knows about the test that a call belongs to. */
export interface Scope {
  /** The runner's own configuration, least specific first. `configure` wins over it. */
  configs?: JudgeConfig[];
  /** Throws if `matcher` may not run under these, which are all the levels that are known. */
  admit?: (matcher: string, configs: (JudgeConfig | undefined)[]) => void;
  signal?: AbortSignal;
  /** The test's name, not redacted. `warnIn` prints it. */
  title?: string;
  /** Which repetition of the test this is, from 0. */
  sample?: number;
  /** Keeps every call for the run record. */
  log?: { witness(call: Call): Witness; readonly app?: AppLog };
  /** Which of the test's assertions have failed before. */
  failures?: Failures;
  /** Counts a judged check towards the run. `outage` says why it was inconclusive, if it was. */
  count?: (tally: Tally, outage?: string) => void;
  /** The dashboard's thresholds, by kind of check. */
  thresholds?: Record<string, number>;
  time?: Clock;
  /** The call to judge in place of `call`, if anything must be waited for first. */
  ready?(call: Call): Promise<Call> | undefined;
  /** Stands between the core and the outside world, for a check that may ask a judge. */
  adaptHost?: (host: Host) => Host;
}

export interface TestScope extends Scope {
  /** Makes `assertion` count for this test even if nobody awaits the promise returned. */
  watch<T>(assertion: Promise<T>): Promise<T>;
  /** As `watch`, for an assertion that asks a judge: its time is not the test's. */
  track<T>(assertion: Promise<T>): Promise<T>;
}

export interface Adapter {
  readonly runner: string;
  /** The test, or else the file or worker, that the calling code belongs to under this runner. */
  currentTest(): TestScope | undefined;
  /**
   * The tests that are running, if the calling code is in none of them. An app's queue or server
   * runs a test's calls in the context of an earlier test, or of a hook.
   */
  possibleTests?(): TestScope[];
}

const adapters = shared("adapters", () => new Map<string, Adapter>());

/** Only the files of js/entries call this. */
export function register(adapter: Adapter): void {
  adapters.set(adapter.runner, adapter);
}

export function isRegistered(runner: string): boolean {
  return adapters.has(runner);
}

/** The current test, or if that cannot be told, those that it may be. */
export function possibleTests(): TestScope[] {
  const possible = [...adapters.values()].flatMap((adapter) => adapter.possibleTests?.() ?? []);
  return possible.length > 0 ? possible : [currentTest() ?? []].flat();
}

export function currentTest(): TestScope | undefined {
  for (const adapter of adapters.values()) {
    const test = adapter.currentTest();
    if (test) return test;
  }
  return undefined;
}
