// Remembers which of a test's assertions have failed, so that an outage cannot erase a failure
// when the test, or a loop such as `toPass`, tries again. The output may be new on each try, so an
// assertion is known by its matcher and its line.
import { usersLine } from "../host/stack.js";
import type { Evaluation } from "../host/wasm/core.js";
import type { Call } from "./scope.js";

/** Where an assertion stands, and the message of its failure. */
export type Failure = [place: string, message: string];

function placeOf({ name, negated }: Call, site: Error): string {
  return `${negated ? "not." : ""}${name} ${usersLine(site) ?? ""}`;
}

export class Failures {
  readonly #standing: Map<string, string>;

  /** `earlier` are those of the runner's earlier tries, and `keep` saves one for its later ones. */
  constructor(
    earlier: Iterable<Failure> = [],
    private readonly keep?: (failure: Failure) => void,
  ) {
    this.#standing = new Map(earlier);
  }

  before(call: Call, site: Error): string | undefined {
    return this.#standing.size > 0 ? this.#standing.get(placeOf(call, site)) : undefined;
  }

  note(call: Call, site: Error, { verdict, message }: Evaluation): void {
    if (verdict.outcome !== "fail") return;
    const failure: Failure = [placeOf(call, site), message];
    this.keep?.(failure);
    // A `check` in a loop fails nothing, and its next turn is about another output.
    if (!call.isCheck) this.#standing.set(...failure);
  }
}
