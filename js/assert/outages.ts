// Counts judged checks, for the line that ends a run in which some were inconclusive.
import { type Outages, type Tally, core } from "../host/wasm/core.js";

export class Tallies {
  readonly #byTry = new Map<unknown, Tally[]>();

  /** `key` names what a retry would replace. */
  add(tally: Tally, key?: unknown): void {
    const tallies = this.#byTry.get(key) ?? [];
    this.#byTry.set(key, tallies);
    tallies.push(tally);
  }

  get isEmpty(): boolean {
    return this.#byTry.size === 0;
  }

  discard(key: unknown): void {
    this.#byTry.delete(key);
  }

  /** The sum, or nothing if no check was judged. Counting then starts again. */
  take(): Tally | undefined {
    const all = [...this.#byTry.values()].flat();
    this.#byTry.clear();
    return all.length > 0 ? core().sumTallies(all) : undefined;
  }
}

/** `place` is what was counted, such as "this run". */
export function outagesIn(place: string, tally: Tally | undefined): Outages | undefined {
  return (tally && core().outages(tally, place)) ?? undefined;
}
