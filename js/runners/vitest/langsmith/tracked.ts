// One test that is to be uploaded: where it goes, its example, and its last attempt.
import type { RunnerTask, RunnerTestCase } from "vitest";
import {
  type AttemptRecorder,
  countedAttempts,
  type RecordedAttempt,
} from "../../../record/recorder.js";
import { variantName } from "../../../record/cases.js";
import { Snapshots } from "../../../record/snapshot.js";
import { type Example, type Placement, type Sample, runCore } from "../../../host/wasm/run.js";
import type { Declared } from "../declarations.js";
import { variantLevels } from "../internals.js";
import type { Destination, Experiment } from "../../../uploads/langsmith/destination.js";
import { reporterSettings } from "./session.js";
import { Step, type StepConfig } from "../../../uploads/langsmith/trace.js";

type Fields = Record<string, unknown>;

/** What `adjudge/langsmith` adds to a declaration. */
export interface SyncOptions extends Declared {
  enableTestTracking?: boolean;
  langsmithExample?: { id?: string; split?: string | string[]; metadata?: Fields };
  langsmithRun?: StepConfig;
  langsmithExperiment?: { description?: string; metadata?: Fields };
}

const NO_SAMPLE: Sample = { status: "passed", outputs: [], assertions: [], feedback: [] };

function outermostName(task: RunnerTask): string {
  if (task.suite) return outermostName(task.suite);
  return task.type === "suite" ? task.name : task.file.name;
}

export class TrackedTest {
  #attempts: { repeat: number; record: RecordedAttempt; roots: Step[] }[] = [];
  #roots: Step[] = [];
  readonly #fixture: Fields;

  constructor(
    readonly task: RunnerTestCase,
    readonly options: SyncOptions,
    readonly destination: Destination,
    private readonly recorder: AttemptRecorder,
  ) {
    // Copied now, since the body may change its input.
    const declared = { ...options.langsmithExample, input: options.input };
    const fields = Object.entries({ ...declared, expected: options.expected });
    const given = fields.filter(([, value]) => value !== undefined);
    const snapshots = new Snapshots();
    this.#fixture = Object.fromEntries(given.map(([name, value]) => [name, snapshots.take(value)]));
  }

  #withoutKeys<T>(value: T): T {
    return this.recorder.privacy.withoutKeys(value);
  }

  experiment(): Promise<Experiment | undefined> {
    const { datasetName, projectName, langsmithExperiment: own } = this.options;
    const reporter = reporterSettings();
    const placement: Placement = {
      suite: outermostName(this.task),
      variant: variantName(variantLevels(this.task)) || undefined,
      datasetName,
      datasetPrefix: reporter?.datasetPrefix,
      projectName: projectName ?? reporter?.projectName,
      description: own?.description,
      metadata: { ...reporter?.metadata, ...own?.metadata },
    };
    return this.destination.experiment(
      this.#withoutKeys(new Snapshots().take(placement)) as Placement,
    );
  }

  example({ datasetId }: Experiment): Example {
    return runCore().langsmithExample(this.#withoutKeys(this.#fixture), datasetId);
  }

  /** The run of the current attempt's sample. */
  root(index: number): Step {
    return (this.#roots[index] ??= new Step({
      name: this.task.name,
      ...this.options.langsmithRun,
    }));
  }

  endAttempt(record: RecordedAttempt): void {
    // A hook may have failed before any sample began, and a timeout leaves one open.
    const roots = Array.from({ length: record.samples.length || 1 }, (_, i) => this.root(i));
    for (const root of roots) void root.end().then(() => root.patchRun());
    this.#attempts = countedAttempts([...this.#attempts, { repeat: record.repeat, record, roots }]);
    this.#roots = [];
  }

  /** The sample's runs, redacted with all that the test's checks found. */
  #trace(root: Step, record: RecordedAttempt, sample = NO_SAMPLE): Fields {
    const safe = root.client.redacted(this.recorder.privacy, this.#fixture.input);
    return {
      sample,
      root: { ...safe.find(({ id }) => id === root.id), inputs: record.input },
      steps: safe.filter(({ id }) => id !== root.id),
    };
  }

  /** Call it once Vitest has given the test its final state. */
  results(exampleId: string): Fields[] {
    const { result, fails = false } = this.task;
    return this.#attempts.map(({ record, roots }) => ({
      exampleId,
      failed:
        this.#attempts.length === 1 ? result?.state === "fail" : record.errors.length > 0 !== fails,
      error: record.errors.map(({ message }) => message).join("\n\n") || undefined,
      traces: roots.map((root, index) => this.#trace(root, record, record.samples[index])),
    }));
  }
}
