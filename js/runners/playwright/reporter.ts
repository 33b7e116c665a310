import { randomUUID } from "node:crypto";
import { dirname } from "node:path";
import type { FullConfig, FullResult, Reporter, Suite, TestError } from "@playwright/test/reporter";
import { shared } from "../../host/shared.js";
import { mergedShards } from "./blobs.js";
import { toProblem } from "../../record/problem.js";
import { Snapshots } from "../../record/snapshot.js";
import { Delivery } from "../../uploads/delivery.js";
import { finishRun } from "../../record/finish.js";
import type { ReporterOptions } from "../../record/options.js";
import { countTheRun, takeOutages } from "./outcomes.js";
import { warn } from "../../host/warn.js";
import { fileName, hasUnrunTests, mergedOutages, reportsOf } from "./test-reports.js";
import { keepKeysOutOfJson } from "./secrets.js";
import { shareThresholds } from "./thresholds.js";

export type { ReporterOptions };

/** Our reporters in one run. They give it one record, one summary and one id. */
interface Session {
  deliveries: Delivery[];
  ended: number;
}

/** Playwright hands over only an error's text, in which a failed assertion opens with its key. */
function checksIn({ message = "" }: TestError): string[] {
  return message.match(/(?<=(?:^|Error: )expect\(received\)\.)[\w.]+(?=\()/gm) ?? [];
}

const sessions = shared("playwright.sessions", () => new WeakMap<Suite, Session>());

/** Playwright adds these to every reporter's options. */
const PLAYWRIGHTS_OWN = /^(_|configDir$|onlyFailures$)/;

/** Playwright 1.40 does not tell a reporter its mode. */
function modeOf({ _mode }: { _mode?: string }): string {
  if (_mode) return _mode;
  if (process.argv.includes("merge-reports")) return "merge";
  return process.argv.includes("--list") ? "list" : "test";
}

/** Standard output, unless a report for machines goes there. */
function terminal({ reporter }: FullConfig): NodeJS.WriteStream {
  const isTaken = reporter.some(
    ([name, options]) =>
      ["json", "junit"].includes(name) && !(options as ReporterOptions | undefined)?.outputFile,
  );
  return isTaken ? process.stderr : process.stdout;
}

/**
 * Writes a record of each run under `.adjudge/runs/` and prints a summary. With an `apiKey`, it
 * also applies the dashboard's thresholds and uploads the run.
 *
 * @example
 * reporter: [["list"], ["adjudge/playwright/reporter", { projectSlug: "shop", apiKey }]]
 */
export default class AdjudgeReporter implements Reporter {
  readonly #delivery: Delivery;
  readonly #mode: string;
  readonly #configDir: string;
  readonly #errors: TestError[] = [];
  #run: { config: FullConfig; suite: Suite; session: Session } | undefined;
  #unshareThresholds: (() => Promise<void>) | undefined;

  constructor(options: ReporterOptions = {}) {
    const entries = Object.entries(options).filter(([name]) => !PLAYWRIGHTS_OWN.test(name));
    this.#delivery = new Delivery(Object.fromEntries(entries));
    this.#mode = modeOf(options as object);
    this.#configDir = (options as { configDir?: string }).configDir ?? process.cwd();
  }

  printsToStdio(): boolean {
    return false;
  }

  onBegin(config: FullConfig, suite: Suite): void {
    keepKeysOutOfJson(config);
    if (this.#mode === "list") return;
    const session = sessions.get(suite) ?? { deliveries: [], ended: 0 };
    sessions.set(suite, session);
    session.deliveries.push(this.#delivery);
    this.#run = { config, suite, session };
    if (this.#mode === "merge" || suite.allTests().length === 0) return;
    countTheRun();
    const thresholds = this.#delivery.begin();
    this.#unshareThresholds = thresholds && shareThresholds(thresholds);
  }

  onError(error: TestError): void {
    this.#errors.push(error);
  }

  async onEnd(result: FullResult): Promise<{ status: "failed" } | undefined> {
    await this.#unshareThresholds?.();
    if (!this.#run) return undefined;
    const { config, suite, session } = this.#run;
    const { deliveries } = session;
    if (++session.ended < deliveries.length) return undefined;

    // Merged blobs know where their configuration was, which keeps the tests' ids the same.
    const base = config.configFile ? dirname(config.configFile) : this.#configDir;
    const all = deliveries.map(({ options }) => options);
    const metadata = Object.fromEntries(all.flatMap((each) => Object.entries(each.metadata ?? {})));
    const shard = this.#mode === "merge" ? undefined : config.shard;
    const outages = this.#mode === "merge" ? mergedOutages(suite) : takeOutages();
    if (outages?.fails) this.#errors.push({ message: outages.line });
    const failed = result.status === "failed";
    const runResult = await finishRun(
      {
        id: randomUUID(),
        startedAt: result.startTime.toISOString(),
        runner: { name: "playwright", version: config.version },
        shard: shard ? { index: shard.current, count: shard.total } : undefined,
        interrupted: failed ? hasUnrunTests(suite) : result.status !== "passed",
        failed,
        merged: this.#mode === "merge" ? mergedShards() : [],
        errors: this.#errors.map((error) => ({
          file: error.location && fileName(base, error.location.file),
          checks: checksIn(error),
          ...toProblem(error, new Snapshots(), base),
        })),
        tests: reportsOf(suite, base),
      },
      {
        root: this.#configDir,
        options: { ...all.reduce((sum, each) => ({ ...sum, ...each })), metadata },
        print: (text) => terminal(config).write(`${text}\n`),
        uploads: deliveries.map(({ deliver }) => deliver),
      },
    );
    if (outages) warn(`adjudge: ${outages.line}`);
    const fails = runResult !== "passed" || deliveries.some((delivery) => delivery.failed);
    return fails && result.status === "passed" ? { status: "failed" } : undefined;
  }
}
