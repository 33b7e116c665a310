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

/** One test's asynchronous assertions, kept so that a forgotten `await` still fails that test. */
export class Pending {
  #assertions: { watched: { seen: boolean }; errors: Promise<unknown[]> }[] = [];

  watch<T>(promise: Promise<T>): Promise<T> {
    const watched = new Watched(promise);
    const errors = promise.then(
      () => [],
      (error: unknown) => [error],
    );
    this.#assertions.push({ watched, errors });
    return watched;
  }

  /** Waits for every assertion, and throws the failures of those that nobody awaited. */
  async settle(): Promise<void> {
    const forgotten: unknown[] = [];
    while (this.#assertions.length > 0) {
      for (const { watched, errors } of this.#assertions.splice(0)) {
        const thrown = await errors;
        if (!watched.seen) forgotten.push(...thrown);
      }
    }
    if (forgotten.length === 1) throw forgotten[0];
    if (forgotten.length > 1)
      throw new AggregateError(forgotten, forgotten.map(String).join("\n\n"));
  }
}
