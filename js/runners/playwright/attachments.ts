// What one try at a test attaches: each verdict, for people, and its record, for our reporters.
import type { TestInfo } from "@playwright/test";
import type { Privacy } from "../../assert/privacy.js";
import type { Tally, Verdict } from "../../host/wasm/core.js";
import type { AppLog, Call, Witness } from "../../assert/scope.js";
import { type RecordedAttempt, TestRecorder } from "../../record/recorder.js";

/** Playwright's reporters hide a name that starts with an underscore. */
export const RECORD_ATTACHMENT = "_adjudge-record";
export const TALLY_ATTACHMENT = "_adjudge-tally";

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
  /** As JSON, since the recorder changes a part in place. */
  #attached: string[] = [];
  /** Whether a verdict was inconclusive where that is not allowed to pass. */
  hasRefusedOutage = false;
  #unanswered = 0;
  /** They wait for `flush`, since a later check may find a name that they hold. */
  readonly #verdicts: [name: string, verdict: Verdict, configs: unknown[]][] = [];

  constructor(private readonly info: TestInfo) {}

  get privacy(): Privacy {
    return this.#recorder.privacy;
  }

  readonly app: AppLog = {
    beginCall: (begun) => {
      const [note, end] = [this.#current.sample(0).app.beginCall(begun), this.#begin()];
      return (ended) => (note(ended), end());
    },
    privacy: this.#recorder.privacy,
  };

  #begin(): () => void {
    this.#unanswered++;
    return () => {
      if (--this.#unanswered === 0 && !this.flushesAtTeardown) void this.flush([]);
    };
  }

  witness(call: Call): Witness {
    const witness = this.#current.sample(0).witness(call);
    const end = this.#begin();
    let layers: unknown[] = [];
    return {
      asked: (check, configs, forms) => witness.asked(check, (layers = configs), forms),
      answered: (evaluation) => {
        witness.answered(evaluation);
        this.hasRefusedOutage ||=
          evaluation.verdict.outcome === "inconclusive" && !evaluation.verdict.pass;
        this.#verdicts.push([
          `${call.negated ? "not." : ""}${call.name}`,
          evaluation.verdict,
          layers,
        ]);
        end();
      },
      failed: (error) => {
        witness.failed(error);
        end();
      },
      show: witness.show,
    };
  }

  /** A shard's count of inconclusive checks reaches a merge only through its blob. */
  count(tally: Tally): void {
    if (this.info.config.shard) void this.#attach(TALLY_ATTACHMENT, JSON.stringify(tally));
  }

  async flush(errors: unknown[]): Promise<void> {
    for (const [matcher, given, configs] of this.#verdicts.splice(0)) {
      const { verdict } = this.privacy.withoutFound({ verdict: given }, configs);
      void this.#attach(`${matcher}: ${verdict.outcome}`, JSON.stringify(verdict, null, 2));
    }
    const { title: name, retry, repeatEachIndex: repeat } = this.info;
    const { configFile } = this.info.config;
    const root = configFile && process.getBuiltinModule("node:path").dirname(configFile);
    const ending = { name, retry, repeat, errors, root };
    const parts = this.#recorder.finish(this.#current, ending)?.attempts;
    if (!parts) return;
    const texts = parts.map((part) => JSON.stringify(part));
    const from = texts.findIndex((text, index) => text !== this.#attached[index]);
    [this.#attached, this.#current] = [texts, this.#recorder.start()];
    const update: RecordUpdate = { from, parts: parts.slice(from) };
    await this.#attach(RECORD_ATTACHMENT, JSON.stringify(update));
  }

  #attach(name: string, body: string): Promise<void> {
    return this.info.attach(name, { body, contentType: "application/json" });
  }
}
