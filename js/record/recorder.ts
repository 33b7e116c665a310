// Collects what one test does, for any runner, and gives it out as redacted plain JSON.
import type { PassRate, Problem, Sample } from "../host/wasm/run.js";
import { Privacy } from "../assert/privacy.js";
import { Outputs } from "./outputs.js";
import { toBriefProblem, toProblem, wholeValuesOf, withSafeDiff } from "./problem.js";
import { SampleLog } from "./sample-log.js";
import { Snapshots } from "./snapshot.js";

/** One try at a test. All of them cost, though not all count. */
export interface RecordedAttempt {
  repeat: number;
  retry: number;
  /** The test's title, if redaction changed it. */
  name?: string;
  input?: unknown;
  expected?: unknown;
  metadata?: unknown;
  errors: Problem[];
  passRate?: PassRate;
  samples: Sample[];
}

export interface RecordedTest {
  attempts: RecordedAttempt[];
}

/** What only the runner knows about an attempt that has ended. */
export interface Ending {
  repeat: number;
  retry: number;
  name: string;
  errors: unknown[];
  /** What the files of a stack are made relative to, if the worker knows. */
  root?: string;
}

export class AttemptRecorder {
  readonly snapshots = new Snapshots();
  passRate: PassRate | undefined;
  metadata: unknown;
  readonly #samples: SampleLog[] = [];
  #example: { input?: unknown; expected?: unknown } | undefined;

  constructor(readonly privacy: Privacy) {}

  sample(index: number): SampleLog {
    return (this.#samples[index] ??= new SampleLog(this.snapshots, this.privacy));
  }

  setExample(input: unknown, expected: unknown): void {
    const outputs = new Outputs(this.snapshots);
    this.#example = {
      ...(input !== undefined && { input: outputs.keep(input).value }),
      ...(expected !== undefined && { expected: outputs.keep(expected).value }),
    };
  }

  setMetadata(metadata: object): void {
    this.metadata = this.snapshots.take(metadata);
  }

  get isEmpty(): boolean {
    return !this.#example && !this.passRate && this.#samples.every((sample) => sample.isEmpty);
  }

  /** Not redacted. */
  toRecord({ errors, name, repeat, retry, root }: Ending): RecordedAttempt {
    const problems = errors.map((error) => toProblem(error, this.snapshots, root));
    // Repeated samples have their own errors already.
    if (!this.passRate && this.#samples.length <= 1 && errors.length > 0) {
      this.sample(0).error ??= toBriefProblem(errors[0], this.snapshots);
    }
    const samples = this.isEmpty ? [] : this.#samples.map((sample) => sample.toRecord());
    const title = name.toWellFormed();
    const record: RecordedAttempt = { repeat, retry, name: title, errors: problems, samples };
    if (this.passRate) record.passRate = this.passRate;
    if (this.metadata) record.metadata = this.metadata;
    return Object.assign(record, this.#example);
  }
}

export class TestRecorder {
  readonly privacy = new Privacy();
  readonly #raw: RecordedAttempt[] = [];
  readonly #redacted: RecordedAttempt[] = [];
  #knownWhenRedacted = 0;

  start(): AttemptRecorder {
    return new AttemptRecorder(this.privacy);
  }

  /** All of the test's attempts so far, or nothing if there is nothing to tell. */
  finish(attempt: AttemptRecorder, ending: Ending): RecordedTest | undefined {
    const isBlank = attempt.isEmpty && !attempt.metadata;
    if (isBlank && ending.errors.length === 0 && this.#raw.length === 0) return undefined;
    this.#raw.push(attempt.toRecord(ending));
    this.privacy.learn({ hints: ending.errors.flatMap(wholeValuesOf) });
    return this.redacted();
  }

  get hasFailed(): boolean {
    const hasError = ({ errors, samples }: RecordedAttempt): boolean =>
      errors.length > 0 || samples.some(({ error }) => error);
    return this.#raw.some(hasError);
  }

  /** With all that is known by now. An attempt that was given out before changes in place. */
  redacted(): RecordedTest {
    if (this.hasFailed) this.privacy.borrowSecrets();
    // A name found now may stand in an earlier attempt too.
    const from = this.privacy.size > this.#knownWhenRedacted ? 0 : this.#redacted.length;
    this.#knownWhenRedacted = this.privacy.size;
    for (const [at, raw] of [...this.#raw.entries()].slice(from)) {
      const { name, ...rest } = this.privacy.attempt(raw);
      rest.errors = rest.errors.map((error, index) => withSafeDiff(raw.errors[index], error));
      for (const [index, sample] of rest.samples.entries()) {
        if (sample.error) sample.error = withSafeDiff(raw.samples[index]?.error, sample.error);
      }
      const shown = name === raw.name ? rest : { ...rest, name };
      this.#redacted[at] = Object.assign(this.#redacted[at] ?? {}, shown);
    }
    return { attempts: [...this.#redacted] };
  }
}

/** Of attempts in the order that they ran, those that count: the last retry of each repeat. */
export function countedAttempts<T extends { repeat: number }>(attempts: readonly T[]): T[] {
  return attempts.filter(({ repeat }, index) => attempts[index + 1]?.repeat !== repeat);
}
