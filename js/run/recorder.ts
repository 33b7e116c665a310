// Collects what one test does, for any runner, and gives it out as redacted plain JSON.
import type { PassRate, Problem, Sample } from "#wasm/run";
import { currentConfigData } from "../core/config.js";

import { type Knowledge, mapAttempt, mapData, redacted } from "./redaction.js";
import { SampleLog, toProblem } from "./sample-log.js";
import { Snapshots } from "./snapshot.js";

/** One try at a test. Only the last retry of each repeat counts, though all of them cost. */
export interface RecordedAttempt {
  repeat: number;
  retry: number;
  /** The test's title, if redaction changed it. */
  name?: string;
  input?: unknown;
  expected?: unknown;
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
}

/** What the checks of one test have found to be private, and the configurations they ran under. */
class Privacy {
  readonly #found = new Map<string, [string, string]>();
  readonly #configs = new Map<string, unknown[]>();

  learn({ found, configs }: Partial<Knowledge>): void {
    for (const entry of found ?? []) this.#found.set(entry.join(), entry);
    for (const layers of configs ?? []) this.#configs.set(JSON.stringify(layers), layers);
  }

  /** Grows whenever something new is learnt. */
  get size(): number {
    return this.#found.size + this.#configs.size;
  }

  get knowledge(): Knowledge {
    return { found: [...this.#found.values()], configs: [...this.#configs.values()] };
  }
}

export class AttemptRecorder {
  readonly snapshots = new Snapshots();
  passRate: PassRate | undefined;
  readonly #samples: SampleLog[] = [];
  #example: { input?: unknown; expected?: unknown } | undefined;

  constructor(readonly privacy: Privacy) {}

  sample(index: number): SampleLog {
    return (this.#samples[index] ??= new SampleLog(this.snapshots, this.privacy));
  }

  setExample(input: unknown, expected: unknown): void {
    this.#example = {
      ...(input !== undefined && { input: this.snapshots.take(input) }),
      ...(expected !== undefined && { expected: this.snapshots.take(expected) }),
    };
  }

  /** Any value as plain JSON, redacted with what this test's checks have found so far. */
  redact(value: unknown, { keepPii = false } = {}): unknown {
    const { found, configs } = this.privacy.knowledge;
    const keysOnly = [[currentConfigData(), ...configs.flat(), { redact: false }]];
    const known = { found, configs: keepPii ? keysOnly : configs };
    return redacted(new Snapshots().take(value), mapData, known);
  }

  get isEmpty(): boolean {
    return !this.#example && !this.passRate && this.#samples.every((sample) => sample.isEmpty);
  }

  /** Not redacted. */
  toRecord({ errors, name, ...position }: Ending): RecordedAttempt {
    const problems = errors.map((error) => toProblem(error, this.snapshots));
    // Repeated samples have their own errors already.
    if (!this.passRate && this.#samples.length <= 1) this.sample(0).error ??= problems[0];
    return {
      ...position,
      name: name.toWellFormed(),
      ...this.#example,
      errors: problems,
      ...(this.passRate && { passRate: this.passRate }),
      samples: this.isEmpty ? [] : this.#samples.map((sample) => sample.toRecord()),
    };
  }
}

export class TestRecorder {
  readonly #privacy = new Privacy();
  readonly #raw: RecordedAttempt[] = [];
  #redacted: RecordedAttempt[] = [];
  #knownWhenRedacted = 0;

  start(): AttemptRecorder {
    return new AttemptRecorder(this.#privacy);
  }

  /** All of the test's attempts so far, or nothing if there is nothing to tell. */
  finish(attempt: AttemptRecorder, ending: Ending): RecordedTest | undefined {
    if (attempt.isEmpty && ending.errors.length === 0 && this.#raw.length === 0) return undefined;
    this.#raw.push(attempt.toRecord(ending));
    // A name found now may stand in an earlier attempt too.
    if (this.#privacy.size > this.#knownWhenRedacted) this.#redacted = [];
    this.#knownWhenRedacted = this.#privacy.size;
    for (const raw of this.#raw.slice(this.#redacted.length)) {
      const { name, ...rest } = redacted(raw, mapAttempt, this.#privacy.knowledge);
      this.#redacted.push(name === raw.name ? rest : { ...rest, name });
    }
    return { attempts: [...this.#redacted] };
  }
}
