// Carries what each try's judged checks came to from Playwright's workers to its main process,
// which loads every test file and so has adjudge too, and to the worker of the next try.
import type { TestInfo } from "@playwright/test";
import type { Failure } from "../../assert/failures.js";
import { outagesIn, Tallies } from "../../assert/outages.js";
import { processScope } from "../../assert/process-scope.js";
import { Channel } from "../../host/channel.js";
import { readEnv } from "../../host/env.js";
import { runnerProcess } from "../../host/runner-process.js";
import { shared } from "../../host/shared.js";
import { warn } from "../../host/warn.js";
import type { Outages, Tally } from "../../host/wasm/core.js";

const CHANNEL_NAME = "ADJUDGE_OUTCOMES_CHANNEL";

interface Line {
  test?: string;
  retry?: number;
  tally?: Tally;
  failure?: Failure;
}

function channel(): Channel {
  return new Channel(readEnv(CHANNEL_NAME) ?? `outcomes-${runnerProcess()}`);
}

function send(info: TestInfo | undefined, line: Line): void {
  channel().send(`${JSON.stringify({ test: info?.testId, retry: info?.retry, ...line })}\n`);
}

function receive(): Line[] {
  const lines = channel().receive().split("\n").filter(Boolean);
  return lines.map((line) => JSON.parse(line) as Line);
}

export function count(tally: Tally, info?: TestInfo): void {
  if (readEnv(CHANNEL_NAME)) send(info, { tally });
  // The main process has no adjudge, as in UI mode, so each worker tells its own count.
  else processScope.count?.(tally);
}

export function keepFailure(failure: Failure, info: TestInfo): void {
  send(info, { failure });
}

export function earlierFailures({ testId, retry }: TestInfo): Failure[] {
  const own = retry > 0 ? receive().filter(({ test }) => test === testId) : [];
  return own.flatMap(({ failure }) => (failure ? [failure] : []));
}

/** Ends the count of one run. A retried test counts by its last try. */
export function takeOutages(): Outages | undefined {
  const [tallies, retries] = [new Tallies(), new Map<unknown, unknown>()];
  for (const { test, retry, tally } of receive()) {
    if (retries.get(test) !== retry) tallies.discard(test);
    retries.set(test, retry);
    if (tally) tallies.add(tally, test);
  }
  channel().remove();
  return outagesIn("this run", tallies.take());
}

/** For the main process, before it starts workers. Our reporter takes the count first, if listed. */
export function countTheRun(): void {
  shared("playwright.counts", () => {
    process.env[CHANNEL_NAME] = `outcomes-${crypto.randomUUID()}`;
    return process.on("exit", () => {
      const outages = takeOutages();
      if (outages) warn(`adjudge: ${outages.line}`);
      if (outages?.fails) process.exitCode ||= 1;
    });
  });
}
