/** About the size of an embedding, which is the largest common answer. */
const ANSWER_BYTES = 4_096;

/** Remembers answers up to a size, forgetting the least recently used. A failure is not kept. */
export class Memo {
  readonly #answers = new Map<string, Promise<unknown>>();
  #bytes = 0;

  constructor(readonly maxBytes = Infinity) {}

  get<T>(key: string, compute: () => Promise<T>): Promise<T> {
    const answer =
      this.#answers.get(key) ??
      compute().catch((error: unknown) => {
        this.#forget(key);
        throw error;
      });
    this.#forget(key);
    this.#answers.set(key, answer);
    this.#bytes += bytesOf(key);
    for (const oldest of this.#answers.keys()) {
      if (this.#bytes <= this.maxBytes) break;
      this.#forget(oldest);
    }
    return answer as Promise<T>;
  }

  #forget(key: string): void {
    if (this.#answers.delete(key)) this.#bytes -= bytesOf(key);
  }
}

function bytesOf(key: string): number {
  return 2 * key.length + ANSWER_BYTES;
}
