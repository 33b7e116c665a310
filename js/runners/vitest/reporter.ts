import { randomUUID } from "node:crypto";
import { basename, relative, sep } from "node:path";
import type {
  Reporter,
  TestCase,
  TestModule,
  TestRunEndReason,
  TestSuite,
  Vitest,
} from "vitest/node";
import type { Problem, RunError } from "../../host/wasm/run.js";
import type { RecordedTest } from "../../record/recorder.js";
import { toProblem, wholeValuesOf } from "../../record/problem.js";
import { Snapshots } from "../../record/snapshot.js";
import { gatesOf, isVariant, rowsOf, variantLevels } from "./internals.js";
import { shardsIn } from "./blobs.js";
import { OutageReporter, outagesOf } from "./run-end.js";
import { THRESHOLDS } from "./attempt.js";
import { hasTimeoutFlag, USERS_TIMEOUT } from "./users-timeout.js";
import type { TestReport } from "../../record/cases.js";
import { askAtExit } from "../../uploads/at-exit.js";
import { Delivery, outputFileOverride } from "../../uploads/delivery.js";
import { finishRun, type Note } from "../../record/finish.js";
import { checkOptions, type ReporterOptions } from "../../record/options.js";

function problemOf(error: unknown, root: string): Problem {
  return toProblem(error, new Snapshots(), root);
}

/** The keys of the failed assertions that a serialized error is, or holds. */
function checksIn(error: unknown): string[] {
  const { name, key, errors } = Object(error) as Record<string, unknown>;
  if (name === "AdjudgeAssertionError" && typeof key === "string") return [key];
  return name === "AggregateError" && Array.isArray(errors) ? errors.flatMap(checksIn) : [];
}

function runErrorOf(error: unknown, root: string): RunError {
  return { checks: checksIn(error), ...gatesOf(error), ...problemOf(error, root) };
}

function suitesOf({ parent }: Pick<TestCase, "parent">): TestSuite[] {
  return parent.type === "module" ? [] : [...suitesOf(parent), parent];
}

function reportOf(test: TestCase, file: string, root: string): TestReport {
  const { state, errors = [] } = test.result();
  const diagnostic = test.diagnostic();
  return {
    project: test.project.name || undefined,
    file,
    line: test.location?.line,
    suite: suitesOf(test).flatMap((suite) => (isVariant(suite) ? [] : suite.name)),
    variants: variantLevels(test),
    name: test.name,
    status: state === "pending" ? "skipped" : state,
    errors: errors.map((error) => problemOf(error, root)),
    wholeValues: errors.flatMap(wholeValuesOf),
    attempts: diagnostic ? diagnostic.retryCount + 1 : 0,
    startedAt: diagnostic && new Date(diagnostic.startTime).toISOString(),
    durationMs: diagnostic?.duration ?? 0,
    rows: rowsOf(test),
    recorded: (test.meta() as { adjudge?: RecordedTest }).adjudge,
  };
}

function errorsOf(module: TestModule, file: string, root: string): RunError[] {
  return [module, ...module.children.allSuites()].flatMap((owner) => {
    const suite = owner.type === "suite" ? [...suitesOf(owner), owner].map(({ name }) => name) : [];
    return owner.errors().map((error) => ({ file, suite, ...runErrorOf(error, root) }));
  });
}

export class VitestReporter implements Reporter {
  protected vitest!: Vitest;
  protected runId = "";
  #startedAt = "";
  readonly #delivery: Delivery;
  readonly #outages = new OutageReporter(true);

  constructor(protected readonly options: ReporterOptions = {}) {
    checkOptions(options);
    const outputFile = outputFileOverride() ?? options.outputFile;
    this.#delivery = new Delivery({ ...options, outputFile });
  }

  onInit(vitest: Vitest): void {
    this.vitest = vitest;
    this.#outages.onInit(vitest);
  }

  /** In watch mode, each rerun is a run. */
  async onTestRunStart(): Promise<void> {
    if (hasTimeoutFlag()) this.vitest.provide(USERS_TIMEOUT as never, true as never);
    this.runId = randomUUID();
    this.#startedAt = new Date().toISOString();
    const fetched = this.vitest.config.mergeReports ? undefined : await this.#delivery.begin();
    if (fetched?.notice?.level === "error") throw new Error(fetched.notice.text);
    if (fetched) this.vitest.provide(THRESHOLDS as never, fetched.byKind as never);
  }

  async onTestRunEnd(
    modules: readonly TestModule[],
    unhandled: readonly unknown[],
    reason: TestRunEndReason,
  ): Promise<void> {
    const { config, logger, version } = this.vitest;
    const { root, shard } = config;
    const fileOf = ({ moduleId }: { moduleId: string }): string =>
      relative(root, moduleId).replaceAll(sep, "/");
    const tests = modules.flatMap((module) => {
      const file = fileOf(module);
      return Array.from(module.children.allTests(), (test) => reportOf(test, file, root));
    });
    const outages = outagesOf(modules);
    const errors = [
      ...(outages?.fails ? [{ message: outages.line }] : []),
      ...modules.flatMap((module) => errorsOf(module, fileOf(module), root)),
      ...(config.dangerouslyIgnoreUnhandledErrors ? [] : unhandled).map((error) => {
        const { VITEST_TEST_PATH: moduleId } = Object(error) as { VITEST_TEST_PATH?: string };
        return { file: moduleId && fileOf({ moduleId }), ...runErrorOf(error, root) };
      }),
    ];
    // Merged reports are replayed after their tests ran.
    const startedAt = tests.reduce(
      (first, test) => (test.startedAt && test.startedAt < first ? test.startedAt : first),
      this.#startedAt,
    );
    const runner = { name: "vitest", version };
    const interrupted = reason === "interrupted";
    const failed = reason === "failed";
    const merged = config.mergeReports ? shardsIn(config.mergeReports) : [];
    const result = await finishRun(
      { id: this.runId, startedAt, runner, shard, interrupted, errors, tests, failed, merged },
      {
        root,
        options: this.options,
        print: (text) => logger.log(text),
        notes: this.notes(),
        uploads: [this.#delivery.deliver],
        onAmended: (record) => this.#delivery.amend(record, askAtExit),
        // In watch mode, or in a program of the user's, the exit code is not this run's.
        ...(!config.watch &&
          /\bvitest\b/.test(basename(process.argv[1] ?? "")) && {
            hasFailedSince: () => process.exitCode === 1 && !this.#delivery.failed,
          }),
      },
    );
    this.#outages.onTestRunEnd(modules);
    const lacksShard = merged.length > 0 && result === "incomplete";
    if (this.#delivery.failed || lacksShard || result === "failed") process.exitCode = 1;
  }

  /** Further lines for the summary. */
  protected notes(): Note[] {
    return [];
  }
}
