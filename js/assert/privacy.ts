// One test's redactor, which lives in the core. Nothing that it has learnt leaves the worker.
import { currentConfigData } from "./config.js";
import { rethrow } from "../host/error.js";
import { plainHost } from "../host/host.js";
import { shared } from "../host/shared.js";
import { warn } from "../host/warn.js";
import {
  type Evaluation,
  type Host,
  type Knowledge,
  type TestRedactor,
  core,
} from "../host/wasm/core.js";

/** How many stored answers are read again at each find. The rest wait for the end of the try. */
const RECENT_ANSWERS = 100;

/** Of the latest, for a worker. Each secret is looked for in every failed test's record. */
const MOST_SECRETS = 16;
const MOST_LISTENERS = 100;

/** The kind and value of what checks have found. */
export type Found = [string, string][];
type Listener = (found: Found) => unknown;

const worker = shared("privacy.worker", () => ({
  secrets: new Set<string>(),
  listeners: new Set<Listener>(),
}));

function remember<T>(latest: Set<T>, item: T, most: number): void {
  latest.delete(item);
  latest.add(item);
  if (latest.size > most) latest.delete(latest.values().next().value as T);
}

/** Tells `listener` of each new find in the test of `privacy`, or with none, in any test. */
export function afterFinds(privacy: Privacy | undefined, listener: Listener): void {
  const told = new Set<string>();
  const tell: Listener = (found) => {
    const fresh = found.filter((each) => !told.has(each.join()));
    for (const each of fresh) told.add(each.join());
    if (fresh.length > 0) listener(fresh);
  };
  if (privacy) privacy.onFound.push(tell);
  else remember(worker.listeners, tell, MOST_LISTENERS);
}

/** Those that hold something back, in case a runner never tells of their test's end. */
const holding = shared("privacy.holding", () => new Set<Privacy>());

/** A list, and a word, that Vitest cut short. */
const CUT_LIST = /\[ [^[\]]*…\(-?\d+\) \]/g;
const CUT_WORD = /(?<![^\s\]])[^\s\]]+…/g;

/**
 * Prints a warning, and under it the redacted title of its test or suite. What the runner cut short
 * is left out, since the whole value is not at hand to tell whether it is private.
 */
export function warnIn(warning: string, title: string | undefined, privacy?: Privacy): void {
  if (!title) return warn(warning);
  const printed = { message: title.toWellFormed().replace(CUT_LIST, "[ … ]") };
  const { message } = (privacy ?? new Privacy()).data(printed);
  warn(`${warning}\n  in ${message.replace(CUT_WORD, "…")}`);
}

/** Each value must be plain JSON, and is given back itself if it holds nothing to hide. */
export class Privacy {
  /** Grows whenever there is something new to hide. */
  size = 0;
  #redactor: TestRedactor | undefined;
  #hasFound = false;
  #hasConfig = false;
  /** What the redactor is told at its next use. Most assertions never need it. */
  #untold: Knowledge = {};
  readonly #seen = new Set<string>();
  /** The files that this test's judges have stored. */
  readonly #answers: { path: string; text: string }[] = [];
  /** The failures' messages, which a runner may not have shown yet. */
  readonly #messages: { message: string; configs: unknown[]; known: number }[] = [];
  /** What waits for the test's last check. */
  #held: (() => void)[] | undefined;

  static releaseAll(): void {
    for (const privacy of holding) privacy.release();
  }

  /** From now until `release`, a later check may find what is private in anything to be shown. */
  hold(): void {
    this.#held ??= [];
  }

  release(): void {
    const held = this.#held ?? [];
    this.#held = undefined;
    holding.delete(this);
    for (const work of held) work();
  }

  get isHolding(): boolean {
    return this.#held !== undefined;
  }

  afterChecks(work: () => void): void {
    if (!this.#held) return work();
    this.#held.push(work);
    holding.add(this);
  }

  /** For a text that the rules have read already. */
  print(text: string, configs: unknown[], title?: string): void {
    const shown = { message: text.toWellFormed() };
    this.afterChecks(() => warnIn(this.withoutFound(shown, configs).message, title, this));
  }

  readonly found: Found = [];
  readonly onFound: Listener[] = [];

  /** Those that the user has given to `toLeak`. */
  learnSecrets(secrets: string[]): void {
    for (const secret of secrets) remember(worker.secrets, secret, MOST_SECRETS);
    this.learn({ found: secrets.map((text) => ["secret", text]) });
  }

  /** For a test that failed, perhaps before it could name its secret. Another test may have. */
  borrowSecrets(): void {
    this.learn({ found: Array.from(worker.secrets, (text) => ["secret", text]) });
  }

  learn(known: Knowledge): void {
    for (const [name, items] of Object.entries(known) as [keyof Knowledge, unknown[]][]) {
      for (const item of items) {
        if (name === "hints" || this.#isNew(item)) {
          ((this.#untold[name] ??= []) as unknown[]).push(item);
        }
      }
    }
    this.#hasConfig ||= Boolean(known.configs?.length);
    this.#hasFound ||= Boolean(known.found?.length);
    if (known.found?.length) this.#afterFind(known.found);
  }

  #isNew(item: unknown): boolean {
    const before = this.size;
    this.size = this.#seen.add(JSON.stringify(item)).size;
    return this.size > before;
  }

  #told(): TestRedactor {
    if (!this.#hasConfig) this.learn({ configs: [[currentConfigData()]] });
    this.#redactor ??= new (core().TestRedactor)();
    this.#redactor.learn(this.#untold, plainHost);
    this.#untold = {};
    return this.#redactor;
  }

  #redact<T>(value: T, redact: (redactor: TestRedactor, json: string) => string | undefined): T {
    if (value === undefined) return value;
    try {
      const json = redact(this.#told(), JSON.stringify(value));
      return json === undefined ? value : (JSON.parse(json) as T);
    } catch (thrown) {
      rethrow(thrown);
    }
  }

  /** Learns what `evaluation` found, and changes it to show no more than the test's record will. */
  absorb(evaluation: Evaluation, configs: unknown[]): void {
    const { verdict, message, warnings, legend, private: found } = evaluation;
    if (!this.#hasFound && legend.length === 0 && found.length === 0) return;
    const fresh = found.filter((each) => this.#isNew(each));
    this.#hasFound ||= fresh.length > 0;
    const shown = this.#redact({ verdict, message, warnings }, (redactor, json) =>
      redactor.evaluation(json, legend, fresh, configs),
    );
    Object.assign(evaluation, shown);
    if (fresh.length > 0) this.#afterFind(fresh);
  }

  noteFailure(message: string, configs: unknown[]): void {
    if (this.isHolding) this.#messages.push({ message, configs, known: this.found.length });
  }

  /** Hides what the test has found since in the errors of its earlier checks. */
  revise(errors: unknown[]): void {
    const outdated = this.#messages.splice(0).filter(({ known }) => known < this.found.length);
    for (const { message, configs } of errors.length > 0 ? outdated : []) {
      const shown = this.withoutFound({ message }, configs).message;
      for (const error of shown === message ? [] : (errors as Record<string, unknown>[])) {
        for (const field of ["message", "stack"]) {
          const text = error?.[field];
          if (typeof text === "string") Reflect.set(error, field, text.split(message).join(shown));
        }
      }
    }
  }

  #afterFind(found: Found): void {
    for (const each of found) this.found.push(each);
    this.#redactAnswers();
    for (const listener of [...this.onFound, ...worker.listeners]) listener(found);
  }

  /** For parts of an evaluation, which the rules have read already. */
  withoutFound<T extends Partial<Evaluation>>(shown: T, configs: unknown[]): T {
    if (!this.#hasFound) return shown;
    return this.#redact(shown, (redactor, json) => redactor.evaluation(json, [], [], configs));
  }

  attempt<T>(attempt: T): T {
    if (this.#hasFound && this.#answers.length > RECENT_ANSWERS) this.#redactAnswers(Infinity);
    return this.#redact(attempt, (redactor, json) => redactor.attempt(json));
  }

  data<T>(data: T): T {
    return this.#redact(data, (redactor, json) => redactor.data(json));
  }

  /** Personal data stays. */
  withoutKeys<T>(data: T): T {
    // The configuration may have got another key since the test's last assertion.
    this.#told().learn({ configs: [[currentConfigData(), { redact: false }]] }, plainHost);
    return this.#redact(data, (redactor, json) => redactor.withoutKeys(json));
  }

  /** A host whose cache and recordings hold nothing that the test finds, now or later. */
  readonly guard = (host: Host): Host => ({
    ...host,
    writeFile: (path, text) => {
      const shown = (this.#hasFound && this.#told().storedAnswer(text)) || text;
      host.writeFile(path, shown);
      this.#answers.push({ path, text: shown });
    },
  });

  #redactAnswers(latest = RECENT_ANSWERS): void {
    if (this.#answers.length === 0) return;
    const redactor = this.#told();
    for (const answer of this.#answers.slice(-latest)) {
      const { path, text } = answer;
      answer.text = redactor.storedAnswer(text) ?? text;
      // It may be gone by now, or hold a newer answer.
      if (answer.text !== text && plainHost.readFile(path) === text) {
        plainHost.writeFile(path, answer.text);
      }
    }
  }

  /** Without this, the redactor's memory is freed when the garbage collector gets to it. */
  free(): void {
    this.#redactor?.free();
  }
}
