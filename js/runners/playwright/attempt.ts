// One try at running one Playwright test, and how an assertion finds it. This file imports only
// types from Playwright, so the runner-free `expect` can use it too.
import type { TestInfo } from "@playwright/test";
import type { JudgeConfig, Tally } from "../../host/wasm/core.js";
import type { Adapter, Call, TestScope } from "../../assert/scope.js";
import * as natives from "../../host/natives.js";
import { shared } from "../../host/shared.js";
import { Pending } from "../../assert/pending.js";
import { Failures } from "../../assert/failures.js";
import { isPlaywrightCommand, isPlaywrightWorker } from "../detect.js";
import { count, earlierFailures, keepFailure } from "./outcomes.js";
import { endedTest, OutsideTests, testFiles } from "./worker-end.js";
import { Attachments } from "./attachments.js";
import { afterBody, currentTestInfo } from "./internals.js";
import { readLocator, type SettleOptions } from "./locator.js";
import { noProject } from "./no-project.js";
import { remoteThresholds } from "./thresholds.js";
import { pauseTimeoutDuring } from "./timeout.js";

/** The options of `use` in the configuration, and of `test.use`. */
export interface LLMAssertOptions {
  /** Who judges, and how. It is merged field by field over the outer levels. */
  judgeConfig: JudgeConfig;
  /** When a Locator's text counts as complete. It is merged in the same way. */
  settle: SettleOptions;
}

class PlaywrightAttempt implements TestScope {
  readonly log: Attachments;
  readonly failures: Failures;
  thresholds: TestScope["thresholds"];
  /** Least specific first. */
  readonly #layers: Partial<LLMAssertOptions>[];
  readonly #pending = new Pending();
  readonly #stopped = new natives.AbortController();
  #settlesAfterBody = false;

  constructor(private readonly info: TestInfo) {
    this.log = new Attachments(info);
    this.log.privacy.hold();
    this.failures = new Failures(earlierFailures(info), (failure) => keepFailure(failure, info));
    testFiles.add(info.file);
    this.#layers = [info.project.use];
  }

  get title(): string {
    return this.info.titlePath.join(" > ");
  }

  get adaptHost(): TestScope["adaptHost"] {
    return this.log.privacy.guard;
  }

  get signal(): AbortSignal {
    return this.#stopped.signal;
  }

  get sample(): number {
    return this.info.repeatEachIndex;
  }

  get configs(): JudgeConfig[] {
    return this.#layers.flatMap(({ judgeConfig }) => judgeConfig ?? []);
  }

  readonly count = (tally: Tally, description?: string): void => {
    count(tally, this.info);
    this.log.count(tally);
    const { annotations } = this.info;
    if (!description || annotations.some((each) => each.description === description)) return;
    annotations.push({ type: "inconclusive", description });
  };

  ready(call: Call): Promise<Call> | undefined {
    this.#settleAfterBody();
    const settle = this.#layers.map((layer) => layer.settle);
    const read = readLocator(call, settle);
    const fetched = call.matcher.sync ? undefined : remoteThresholds();
    if (!fetched) return read;
    return Promise.all([read ?? call, fetched]).then(([ready, thresholds]) => {
      this.thresholds = thresholds;
      return ready;
    });
  }

  track<T>(assertion: Promise<T>): Promise<T> {
    pauseTimeoutDuring(this.info, assertion);
    return this.watch(assertion);
  }

  watch<T>(assertion: Promise<T>): Promise<T> {
    this.#settleAfterBody();
    return this.#pending.watch(assertion);
  }

  /** For what the test left running. Another test's retry or `test.fail` must not excuse that. */
  afterwards(): TestScope {
    return new OutsideTests(this.#layers);
  }

  #settleAfterBody(): void {
    if (!this.#settlesAfterBody) afterBody(this.info, () => this.#settle());
    this.#settlesAfterBody = true;
  }

  /** `test.fail` expects a verdict against the output, and a bad key or an outage is none. */
  #requireVerdicts(forgotten: unknown[]): void {
    if (this.info.expectedStatus !== "failed") return;
    const errors = [...this.info.errors.map(({ message }) => message), ...forgotten.map(String)];
    const isFault = (message = ""): boolean => /^AdjudgeError\b/m.test(message);
    const hasNone = errors.some(isFault) || (errors.length > 0 && this.log.hasRefusedOutage);
    if (hasNone) this.info.expectedStatus = "passed";
  }

  async #settle(): Promise<void> {
    if (["timedOut", "interrupted"].includes(this.info.status ?? "")) this.#stopped.abort();
    const reported = this.info.errors.map(({ message }) => message);
    const settled = this.#pending.settle(reported).finally(() => {
      if (!this.log.flushesAtTeardown) this.log.privacy.release();
    });
    pauseTimeoutDuring(this.info, settled);
    await settled.catch((error: unknown) => {
      this.#requireVerdicts([error instanceof AggregateError ? error.message : error]);
      throw error;
    });
    // By now, the rejections that only Playwright had a promise for are among the errors too.
    this.#requireVerdicts([]);
  }

  /** The body of the fixture that surrounds each test. */
  async surround(options: LLMAssertOptions, runTest: () => Promise<void>): Promise<void> {
    this.#layers.push(options);
    this.log.flushesAtTeardown = true;
    await runTest();
    const forgotten: unknown[] = [];
    await this.#settle().catch((error: unknown) => forgotten.push(error));
    this.log.flushesAtTeardown = false;
    this.log.privacy.release();
    await this.log.flush([...this.info.errors, ...forgotten]);
    if (forgotten.length > 0) throw forgotten[0];
  }
}

const attempts = shared("playwright.attempts", () => new WeakMap<TestInfo, PlaywrightAttempt>());

export function attemptOf(info: TestInfo): PlaywrightAttempt {
  const attempt = attempts.get(info) ?? new PlaywrightAttempt(info);
  attempts.set(info, attempt);
  return attempt;
}

export const playwrightAdapter: Adapter = {
  runner: "playwright",
  currentTest() {
    const info = currentTestInfo();
    const ended = endedTest(info);
    if (ended) return attemptOf(ended).afterwards();
    if (info) return attemptOf(info);
    if (isPlaywrightWorker()) return new OutsideTests();
    return isPlaywrightCommand() ? noProject : undefined;
  },
};
