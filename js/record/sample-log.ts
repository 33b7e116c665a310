// What one execution of a test's body has produced so far. Nothing here is redacted yet.
import type { Assertion, Feedback, Problem, Sample, SampleStatus } from "../host/wasm/run.js";
import { currentConfig } from "../assert/config.js";
import { AdjudgeError } from "../host/error.js";
import type { Call, Witness } from "../assert/scope.js";
import { toData } from "../assert/values.js";
import type { Privacy } from "../assert/privacy.js";
import { Snapshots } from "./snapshot.js";

/** Fields of a check that its matcher works out for the core. The user gave no such argument. */
const INTERNAL = new Set(["replaced", "scale", "prose", "patterns"]);

/** `error` may have been serialized by the runner, so it is known by its name. */
export function toProblem(error: unknown, snapshots: Snapshots): Problem {
  const { name, code, message } = Object(error) as Partial<Error & { code: string }>;
  const shown = snapshots.take(message ?? error);
  return {
    ...(name === "AdjudgeError" && { code }),
    message: typeof shown === "string" ? shown : String(JSON.stringify(shown)),
  };
}

/** What a failed `expect` compared. Its message may show only the start of each. */
export function wholeValuesOf(error: unknown): string[] {
  const { actual, expected } = Object(error) as { actual?: unknown; expected?: unknown };
  return [actual, expected].flatMap((value) => {
    const copy = new Snapshots().take(value);
    return copy === undefined ? [] : typeof copy === "string" ? copy : JSON.stringify(copy);
  });
}

export class SampleLog {
  readonly feedback: Feedback[] = [];
  error: Problem | undefined;
  /** The final output as the user gave it, for evaluators. */
  output: unknown;
  /** Set when the sample relied on a verdict that is not among its assertions, and got none. */
  unchecked = false;
  readonly #outputs: unknown[] = [];
  #returned: unknown;
  readonly #assertions: Assertion[] = [];

  constructor(
    readonly snapshots: Snapshots,
    private readonly privacy: Privacy,
  ) {}

  /** The test may change its configuration, and so its keys, before it ends. */
  noteConfig(): void {
    this.privacy.learn({ configs: [[toData(currentConfig())]] });
  }

  logOutput(output: unknown): void {
    this.noteConfig();
    if (this.#returned === undefined) this.output = output;
    this.#outputs.push(this.snapshots.take(output) ?? null);
  }

  setOutput(output: unknown): void {
    if (output === undefined) return;
    this.noteConfig();
    this.output = output;
    this.#returned = this.snapshots.take(output);
  }

  addFeedback(feedback: Feedback[]): void {
    this.noteConfig();
    for (const each of feedback) this.feedback.push(each);
  }

  witness({ name, negated }: Call): Witness {
    // The kind stays unknown if the arguments are too wrong to make a check of.
    const assertion: Assertion = { matcher: name, kind: "unknown", negated, arguments: {} };
    this.#assertions.push(assertion);
    let layers: unknown[] = [];
    return {
      asked: (check, configs) => {
        layers = configs;
        this.privacy.learn({ configs: [configs] });
        this.#describe(assertion, check);
      },
      answered: (evaluation) => {
        this.privacy.absorb(evaluation, layers);
        const { verdict, read } = evaluation;
        assertion.verdict = verdict;
        if (read) this.#describe(assertion, read);
      },
      failed: (error) => {
        if (error instanceof AdjudgeError) {
          const message = error.message.toWellFormed();
          error.message = this.privacy.withoutFound({ message }, layers).message;
        }
        assertion.error = toProblem(error, this.snapshots);
        if (error instanceof AdjudgeError && error.spent) assertion.spent = error.spent;
      },
    };
  }

  #describe(assertion: Assertion, check: object): void {
    for (const [field, value] of Object.entries(check)) {
      if (field === "kind") assertion.kind = value as string;
      else if (field === "output") assertion.output = this.snapshots.text(value as string);
      else if (!INTERNAL.has(field)) assertion.arguments[field] = this.snapshots.take(value);
    }
  }

  /** The assertion that gave `verdict`, if it is a verdict of this sample. */
  assertionOf(verdict: unknown): Assertion | undefined {
    return verdict ? this.#assertions.findLast((each) => each.verdict === verdict) : undefined;
  }

  /** For an assertion that becomes feedback, and must not count twice. */
  withdraw(assertion: Assertion): void {
    this.#assertions.splice(this.#assertions.lastIndexOf(assertion), 1);
  }

  get status(): SampleStatus {
    if (this.error) return "failed";
    const outage = this.#assertions.some(({ verdict }) => verdict?.outcome === "inconclusive");
    return outage || this.unchecked ? "inconclusive" : "passed";
  }

  /** Whether a verdict was inconclusive where that is not allowed to pass. */
  get hasRefusedOutage(): boolean {
    const verdicts = [...this.#assertions, ...this.feedback].map(({ verdict }) => verdict);
    return verdicts.some((verdict) => verdict?.outcome === "inconclusive" && !verdict.pass);
  }

  get isEmpty(): boolean {
    const entries = this.#outputs.length + this.#assertions.length + this.feedback.length;
    return entries === 0 && this.#returned === undefined;
  }

  toRecord(): Sample {
    const output = this.#returned === undefined ? this.#outputs.at(-1) : this.#returned;
    return {
      status: this.status,
      ...(this.error && { error: this.error }),
      outputs: [...this.#outputs],
      ...(output !== undefined && { output }),
      assertions: this.#assertions.filter(({ verdict, error }) => verdict ?? error),
      feedback: [...this.feedback],
    };
  }
}
