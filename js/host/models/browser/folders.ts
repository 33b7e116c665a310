import type { Chunks, Folder } from "../platform.js";

const CACHE_NAME = "adjudge-models";

async function collect(chunks: Chunks): Promise<Uint8Array<ArrayBuffer>[]> {
  const copies = [];
  for await (const chunk of chunks) copies.push(chunk.slice());
  return copies;
}

/** Holds published files just long enough to prepare them, which spares the site's quota. */
export class MemoryFolder implements Folder {
  readonly #files = new Map<string, Uint8Array[]>();

  locate(): string {
    return "this browser";
  }

  size(name: string): Promise<number | undefined> {
    return Promise.resolve(this.#files.get(name)?.reduce((sum, { length }) => sum + length, 0));
  }

  // eslint-disable-next-line @typescript-eslint/require-await
  async *read(name: string): AsyncIterable<Uint8Array> {
    yield* this.#files.get(name) ?? [];
  }

  async write(name: string, chunks: Chunks): Promise<void> {
    this.#files.set(name, await collect(chunks));
  }

  inTurn<T>(_name: string, work: () => Promise<T>): Promise<T> {
    return work();
  }
}

/** The Cache API. Where a browser withholds it, as on plain http, this folder stays empty. */
export class CacheFolder implements Folder {
  /** A key must look like a web address. Nothing is ever fetched from it. */
  locate(name: string): string {
    return `https://adjudge.invalid/${name}`;
  }

  async #find(name: string): Promise<Response | undefined> {
    return (await caches.open(CACHE_NAME)).match(this.locate(name));
  }

  async size(name: string): Promise<number | undefined> {
    const response = await this.#find(name).catch(() => undefined);
    return response && Number(response.headers.get("content-length"));
  }

  async *read(name: string): AsyncIterable<Uint8Array> {
    const reader = (await this.#find(name))?.body?.getReader();
    for (let next; (next = await reader?.read()) && !next.done;) yield next.value;
  }

  async write(name: string, chunks: Chunks): Promise<void> {
    const cache = await caches.open(CACHE_NAME);
    const blob = new Blob(await collect(chunks));
    const headers = { "content-length": String(blob.size) };
    await cache.put(this.locate(name), new Response(blob, { headers }));
  }

  /** Tabs of one site share a download. */
  async inTurn<T>(name: string, work: () => Promise<T>): Promise<T> {
    // Locks are refused wherever storage is, as in a sandboxed frame.
    const canLock = await navigator.locks?.query().catch(() => undefined);
    return canLock ? navigator.locks.request(`${CACHE_NAME}/${name}`, work) : work();
  }
}
