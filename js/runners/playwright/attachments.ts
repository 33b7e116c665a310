// What one try at a test attaches: each verdict, for people, and its record, for our reporters.
import type { TestInfo } from "@playwright/test";
import type { Call, Witness } from "../../assert/scope.js";
import { type RecordedAttempt, TestRecorder } from "../../record/recorder.js";

/** Playwright's reporters hide a name that starts with an underscore. */
export const RECORD_ATTACHMENT = "_adjudge-record";

/** `parts` replace those from index `from` on: a name found late is redacted from earlier ones. */
export interface RecordUpdate {
  from: number;
  parts: RecordedAttempt[];
}

export class Attachments {
  /** Whether a fixture's teardown will call `flush`. If not, each assertion's end must. */
  flushesAtTeardown = false;
  readonly #recorder = new TestRecorder();
  #current = this.#recorder.start();
  #attached: RecordedAttempt[] = [];
  #unanswered = 0;

  constructor(private readonly info: TestInfo) {}

  witness(call: Call): Witness {
    const witness = this.#current.sample(0).witness(call);
    this.#unanswered++;
    const end = (): void => {
      if (--this.#unanswered === 0 && !this.flushesAtTeardown) void this.flush([]);
    };
    return {
      asked: (check, configs) => witness.asked(check, configs),
      answered: (evaluation) => {
        witness.answered(evaluation);
        const { verdict } = evaluation;
        const name = `${call.negated ? "not." : ""}${call.name}: ${verdict.outcome}`;
        void this.#attach(name, JSON.stringify(verdict, null, 2));
        end();
      },
      failed: (error) => {
        witness.failed(error);
        end();
      },
    };
  }

  async flush(errors: unknown[]): Promise<void> {
    const { title: name, retry, repeatEachIndex: repeat } = this.info;
    const parts = this.#recorder.finish(this.#current, { name, retry, repeat, errors })?.attempts;
    if (!parts) return;
    const from = parts.findIndex((part, index) => !isSame(part, this.#attached[index]));
    [this.#attached, this.#current] = [parts, this.#recorder.start()];
    const update: RecordUpdate = { from, parts: parts.slice(from) };
    await this.#attach(RECORD_ATTACHMENT, JSON.stringify(update));
  }

  #attach(name: string, body: string): Promise<void> {
    return this.info.attach(name, { body, contentType: "application/json" });
  }
}

function isSame(a: unknown, b: unknown): boolean {
  return a === b || JSON.stringify(a) === JSON.stringify(b);
}
