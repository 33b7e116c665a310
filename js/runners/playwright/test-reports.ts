// Turns Playwright's tests, with what our fixture attached to them, into the reports of a run.
import { relative, sep } from "node:path";
import type { Suite, TestCase, TestResult } from "@playwright/test/reporter";
import type { Sample } from "../../host/wasm/run.js";
import type { RecordedAttempt } from "../../record/recorder.js";
import { RECORD_ATTACHMENT, type RecordUpdate, TALLY_ATTACHMENT } from "./attachments.js";
import { toProblem } from "../../record/problem.js";
import { Snapshots } from "../../record/snapshot.js";
import { outagesIn, Tallies } from "../../assert/outages.js";
import type { Outages, Tally } from "../../host/wasm/core.js";
import type { TestReport } from "../../record/cases.js";

export function fileName(root: string, path: string): string {
  return relative(root, path).replaceAll(sep, "/");
}

/** A try is recorded in several parts if it asserted outside our fixture, as in `afterAll`. */
function attemptOf(result: TestResult, repeat: number): RecordedAttempt {
  const parts: RecordedAttempt[] = [];
  for (const { name, body } of result.attachments) {
    if (name !== RECORD_ATTACHMENT || !body) continue;
    const update = JSON.parse(body.toString()) as RecordUpdate;
    parts.splice(update.from, Infinity, ...update.parts);
  }
  const samples = parts.flatMap((part) => part.samples);
  const failed = result.status !== "passed" && result.status !== "skipped";
  const inconclusive = samples.some(({ status }) => status === "inconclusive");
  const sample: Sample = {
    status: failed ? "failed" : inconclusive ? "inconclusive" : "passed",
    error: samples.find(({ error }) => error)?.error,
    outputs: [],
    assertions: samples.flatMap(({ assertions }) => assertions),
    feedback: [],
    calls: samples.flatMap(({ calls }) => calls ?? []),
  };
  const errors = parts.flatMap((part) => part.errors);
  const { retry } = result;
  return {
    name: parts.at(-1)?.name,
    repeat,
    retry,
    errors,
    samples: samples.length > 0 ? [sample] : [],
  };
}

/** `repeats` are the copies that `repeatEach` made of one test. They are one case. */
function reportOf(repeats: [TestCase, ...TestCase[]], root: string, file: Suite): TestReport {
  const [first] = repeats;
  const [, project, , ...titles] = first.titlePath();
  const results = repeats.flatMap((test) => test.results);
  const failed = repeats.filter((test) => test.outcome() === "unexpected");
  const skipped = repeats.every((test) => test.outcome() === "skipped");
  const starts = results.map(({ startTime }) => startTime.toISOString());
  const attempts = repeats.flatMap((test, repeat) =>
    test.results.map((it) => attemptOf(it, repeat)),
  );
  const path = file.location?.file ?? first.location.file;
  return {
    project: project || undefined,
    file: fileName(root, path),
    line: first.location.file === path ? first.location.line : undefined,
    suite: titles.slice(0, -1).filter(Boolean),
    name: first.title,
    status: failed.length > 0 ? "failed" : skipped ? "skipped" : "passed",
    errors: failed
      .flatMap((test) => test.results.at(-1)?.errors ?? [])
      .map((error) => toProblem(error, new Snapshots(), root)),
    attempts: skipped ? 0 : Math.max(...repeats.map((test) => test.results.length)),
    startedAt: starts.sort()[0],
    durationMs: results.reduce((total, { duration }) => total + Math.max(duration, 0), 0),
    recorded: { attempts },
  };
}

export function reportsOf(suite: Suite, root: string): TestReport[] {
  const byTitle = new Map<string, { file: Suite; repeats: [TestCase, ...TestCase[]] }>();
  for (const file of suite.suites.flatMap((project) => project.suites)) {
    for (const test of file.allTests()) {
      const title = JSON.stringify(test.titlePath());
      const known = byTitle.get(title);
      if (known) known.repeats.push(test);
      else byTitle.set(title, { file, repeats: [test] });
    }
  }
  return Array.from(byTitle.values(), ({ file, repeats }) => reportOf(repeats, root, file));
}

/** Of merged shards. A retried test counts by its last try. */
export function mergedOutages(suite: Suite): Outages | undefined {
  const tallies = new Tallies();
  const attachments = suite.allTests().flatMap(({ results }) => results.at(-1)?.attachments ?? []);
  for (const { name, body } of attachments) {
    if (name === TALLY_ATTACHMENT && body) tallies.add(JSON.parse(body.toString()) as Tally);
  }
  return outagesIn("this run", tallies.take());
}

/** Whether Playwright gave up on tests, as it does after `maxFailures`. */
export function hasUnrunTests(suite: Suite): boolean {
  const isUnrun = ({ results, expectedStatus }: TestCase): boolean =>
    expectedStatus !== "skipped" && results.every(({ status }) => status === "interrupted");
  return suite.allTests().some(isUnrun);
}
