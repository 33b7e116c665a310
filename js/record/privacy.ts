// What one test is known to hold that is private. None of it leaves the worker.
import type { Evaluation } from "../host/wasm/core.js";
import { type Knowledge, mapVerdict } from "./redaction.js";

const PLACEHOLDER = /\[[A-Z_]+_\d+\]/g;

export class Privacy {
  readonly #found = new Map<string, [string, string]>();
  readonly #configs = new Map<string, unknown[]>();
  readonly #keys = new Set<string>();
  /** By kind, then by value. */
  readonly #numbers = new Map<string, Map<string, number>>();

  learn({ found, configs, keys }: Partial<Omit<Knowledge, "numbered">>): void {
    for (const entry of found ?? []) this.#found.set(entry.join(), entry);
    for (const layers of configs ?? []) this.#configs.set(JSON.stringify(layers), layers);
    for (const key of keys ?? []) this.#keys.add(key);
  }

  /**
   * Each verdict counts its placeholders from 1. This changes `evaluation` to the test's count,
   * so that one placeholder means one value in all of its verdicts, messages and record.
   */
  renumber(evaluation: Evaluation): void {
    const changed = new Map<string, string>();
    for (const [placeholder, kind, value] of evaluation.legend) {
      const numbers = this.#numbers.get(kind) ?? new Map<string, number>();
      this.#numbers.set(kind, numbers);
      if (!numbers.has(value)) numbers.set(value, numbers.size + 1);
      const own = placeholder.replace(/\d+/, String(numbers.get(value)));
      if (own !== placeholder) changed.set(placeholder, own);
    }
    if (changed.size === 0) return;
    const convert = (text: string): string =>
      text.replace(PLACEHOLDER, (each) => changed.get(each) ?? each);
    evaluation.verdict = mapVerdict(evaluation.verdict, convert);
    evaluation.message = convert(evaluation.message);
    evaluation.warnings = evaluation.warnings.map(convert);
  }

  /** Grows whenever there is something new to hide. */
  get size(): number {
    return this.#found.size + this.#configs.size + this.#keys.size;
  }

  get knowledge(): Knowledge {
    return {
      found: [...this.#found.values()],
      configs: [...this.#configs.values()],
      keys: [...this.#keys],
      numbered: [...this.#numbers].flatMap(([kind, numbers]) =>
        Array.from(numbers.keys(), (value): [string, string] => [kind, value]),
      ),
    };
  }
}
