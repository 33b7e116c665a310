// What one execution of a test's body has produced so far. Nothing here is redacted yet.
import type {
  AppCall,
  Assertion,
  Feedback,
  Problem,
  Sample,
  SampleStatus,
} from "../host/wasm/run.js";
import { currentConfig } from "../assert/config.js";
import { AdjudgeError } from "../host/error.js";
import type { AppLog, Call, Witness } from "../assert/scope.js";
import { toData } from "../assert/values.js";
import type { Privacy } from "../assert/privacy.js";
import { type Kept, Outputs } from "./outputs.js";
import { toBriefProblem } from "./problem.js";
import type { Snapshots } from "./snapshot.js";

/** Fields of a check that its matcher works out for the core. The user gave no such argument. */
const INTERNAL = new Set(["replaced", "scale", "prose", "patterns"]);

const isSame = (a: unknown, b: unknown): boolean =>
  a === b || (typeof a === "object" && JSON.stringify(a) === JSON.stringify(b));

export class SampleLog {
  readonly feedback: Feedback[] = [];
  error: Problem | undefined;
  /** The final output as the user gave it, for evaluators. */
  output: unknown;
  /** Set when the sample relied on a verdict that is not among its assertions, and got none. */
  unchecked = false;
  /** Set while its evaluators run, whose calls to a model are not the app's. */
  isEvaluating = false;
  readonly #outputs: Outputs;
  readonly #logged: Kept[] = [];
  #returned: Kept | undefined;
  readonly #judged = new Map<Feedback, Kept>();
  readonly #assertions: Assertion[] = [];
  readonly #calls: AppCall[] = [];
  readonly app: AppLog;

  constructor(
    readonly snapshots: Snapshots,
    private readonly privacy: Privacy,
  ) {
    this.#outputs = new Outputs(snapshots);
    this.app = { beginCall: (begun) => this.#beginCall(begun), privacy };
  }

  #beginCall(begun: AppCall): (ended: AppCall) => void {
    if (this.isEvaluating) return () => {};
    const index = this.#calls.push(begun) - 1;
    return (ended) => (this.#calls[index] = ended);
  }

  /** The test may change its configuration, and so its keys, before it ends. */
  noteConfig(): void {
    this.privacy.learn({ configs: [[toData(currentConfig())]] });
  }

  logOutput(output: unknown): void {
    this.noteConfig();
    if (this.#returned === undefined) this.output = output;
    this.#logged.push(this.#outputs.keep(output ?? null));
  }

  setOutput(output: unknown): void {
    if (output === undefined) return;
    this.noteConfig();
    this.output = output;
    this.#returned = this.#outputs.keep(output);
  }

  get #final(): Kept | undefined {
    return this.#returned ?? this.#logged.at(-1);
  }

  /** A copy of what an evaluator is about to judge. */
  subject(output: unknown): Kept {
    return (output === this.output && this.#final) || this.#outputs.keep(output);
  }

  noteJudged(feedback: Feedback[], subject: Kept): void {
    for (const each of feedback) this.#judged.set(each, subject);
  }

  addFeedback(feedback: Feedback[]): void {
    this.noteConfig();
    for (const each of feedback) this.feedback.push(each);
  }

  witness({ name, matcher, args, negated }: Call): Witness {
    // Before anything can fail, since the test's input may hold them too.
    const secrets = matcher.secrets?.(args);
    if (secrets) this.privacy.learnSecrets(secrets);
    // The kind stays unknown if the arguments are too wrong to make a check of.
    const assertion: Assertion = { matcher: name, kind: "unknown", negated, arguments: {} };
    this.#assertions.push(assertion);
    let layers: unknown[] = [];
    /** By field, the JSON of each value that held a stream's chunks. */
    const inPieces = new Map<string, string>();
    return {
      asked: (check, configs, forms = {}) => {
        layers = configs;
        this.privacy.learn({ configs: [configs] });
        const fields: Record<string, unknown> = { ...check };
        for (const [field, form] of Object.entries(forms)) {
          const [json] = [fields[field]].flat();
          if (!form || typeof json !== "string") continue;
          const { joined, reply } = this.#outputs.read(json, form);
          if (field === "output" && reply) assertion.reply = reply;
          if (joined === undefined) continue;
          inPieces.set(field, json);
          fields[field] = typeof joined === "string" ? joined : JSON.stringify(joined);
        }
        this.#describe(assertion, fields);
      },
      answered: (evaluation) => {
        this.privacy.absorb(evaluation, layers);
        const { verdict, read } = evaluation;
        assertion.verdict = verdict;
        if (!verdict.pass) this.privacy.noteFailure(evaluation.message, layers);
        if (!read) return;
        // A check may have read the pieces as well as their text.
        const isWhole = ([field, value]: [string, unknown]): boolean =>
          !inPieces.has(field) || !String(value).startsWith(inPieces.get(field) as string);
        this.#describe(assertion, Object.fromEntries(Object.entries(read).filter(isWhole)));
      },
      failed: (error) => {
        if (error instanceof AdjudgeError) {
          const message = error.message.toWellFormed();
          error.message = this.privacy.withoutFound({ message }, layers).message;
        }
        assertion.error = toBriefProblem(error, this.snapshots);
        if (error instanceof AdjudgeError && error.spent) assertion.spent = error.spent;
      },
      show: (text, title) => this.privacy.print(text, layers, title),
    };
  }

  #describe(assertion: Assertion, check: object): void {
    for (const [field, value] of Object.entries(check)) {
      if (field === "kind") assertion.kind = value as string;
      else if (field === "output") assertion.output = this.snapshots.text(value as string);
      else if (field === "secret") assertion.arguments[field] = "[SECRET]";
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
    const entries = this.#logged.length + this.#assertions.length + this.feedback.length;
    return entries + this.#calls.length === 0 && this.#returned === undefined;
  }

  /** A reply is kept once, and again only beside a check that did not pass. */
  #finishedAssertions(): Assertion[] {
    const finished = this.#assertions.filter(({ verdict, error }) => verdict ?? error);
    const others = finished.filter(({ verdict }) => verdict?.outcome !== "pass");
    const shown = new Set([this.#final, ...others].map((each) => each?.reply));
    return finished.map((assertion) => {
      const { reply, ...rest } = assertion;
      if (rest.verdict?.outcome === "pass" && shown.has(reply)) return rest;
      shown.add(reply);
      return assertion;
    });
  }

  toRecord(): Sample {
    const { value: output, reply } = this.#final ?? {};
    const withOutput = (feedback: Feedback): Feedback => {
      const own = this.#judged.get(feedback);
      if (own?.value === undefined || isSame(own.value, output)) return feedback;
      const isNew = own.reply && own.reply !== reply;
      return { ...feedback, output: own.value, ...(isNew && { reply: own.reply }) };
    };
    return {
      status: this.status,
      ...(this.error && { error: this.error }),
      outputs: this.#logged.map(({ value }) => value ?? null),
      ...(output !== undefined && { output }),
      ...(reply && { reply }),
      assertions: this.#finishedAssertions(),
      feedback: this.feedback.map(withOutput),
      ...(this.#calls.length > 0 && { calls: [...this.#calls] }),
    };
  }
}
