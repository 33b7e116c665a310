import { AdjudgeError } from "../host/error.js";
import { nextTurn } from "../host/natives.js";
import { shared } from "../host/shared.js";

/** A promise that notes whether anyone has asked for its result. */
export class Watched<T> implements Promise<T> {
  readonly [Symbol.toStringTag] = "Promise";
  #seen = false;
  readonly #promise: Promise<T>;

  constructor(promise: Promise<T>) {
    this.#promise = promise;
  }

  get seen(): boolean {
    return this.#seen;
  }

  #see(): Promise<T> {
    this.#seen = true;
    return this.#promise;
  }

  then: Promise<T>["then"] = (fulfilled, rejected) => this.#see().then(fulfilled, rejected);
  catch: Promise<T>["catch"] = (rejected) => this.#see().catch(rejected);
  finally: Promise<T>["finally"] = (settled) => this.#see().finally(settled);
}

/** Each `Pending` that holds an assertion, so that none is lost if its test has ended. */
const open = shared("pending", () => new Set<Pending>());

/** One test's asynchronous assertions, kept so that a forgotten `await` still fails that test. */
export class Pending {
  #assertions: { watched: { seen: boolean }; errors: Promise<unknown[]> }[] = [];
  readonly #unfinished = new Set<{ seen: boolean }>();

  /** For the end of a file or worker: the failures that nobody awaited and no test reported. */
  static async settleAll(): Promise<unknown[]> {
    const forgotten: unknown[] = [];
    await nextTurn();
    for (const pending of open) forgotten.push(...(await pending.forgotten()));
    // A test that was stopped has said so itself.
    return forgotten.filter((error) => (error as { code?: string })?.code !== "cancelled");
  }

  watch<T>(promise: Promise<T>): Promise<T> {
    const watched = new Watched(promise);
    const errors = promise.then(
      () => [],
      (error: unknown) => [error],
    );
    this.#assertions.push({ watched, errors });
    this.#unfinished.add(watched);
    void errors.then(() => this.#unfinished.delete(watched));
    open.add(this);
    return watched;
  }

  get isBeingAwaited(): boolean {
    return [...this.#unfinished].some(({ seen }) => seen);
  }

  /**
   * Waits for every assertion, and gives the failures of those that nobody awaited. `reported` has
   * the test's errors as text, since an app may let through one that `recordedFetch` also left here.
   */
  async forgotten(reported: (string | undefined)[] = []): Promise<unknown[]> {
    const forgotten: unknown[] = [];
    while (this.#assertions.length > 0) {
      for (const { watched, errors } of this.#assertions.splice(0)) {
        const thrown = await errors;
        if (!watched.seen) forgotten.push(...thrown);
      }
      // In `forEach(async ...)`, the next assertion or an unhandled rejection is still to come.
      await nextTurn();
    }
    open.delete(this);
    return forgotten.filter((it) => !(it instanceof AdjudgeError && reported.includes(`${it}`)));
  }

  async settle(reported?: (string | undefined)[]): Promise<void> {
    throwAll(await this.forgotten(reported));
  }
}

export function throwAll(errors: unknown[]): void {
  if (errors.length === 1) throw errors[0];
  if (errors.length > 1) throw new AggregateError(errors, errors.map(String).join("\n\n"));
}
