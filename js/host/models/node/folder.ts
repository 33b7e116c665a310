import { closeSync, openSync, readSync } from "node:fs";
import { mkdir, open, readdir, rename, rm, stat, writeFile } from "node:fs/promises";
import { basename, dirname, join, resolve } from "node:path";
import { isAllowed, requirePermission } from "../../deno.js";
import { nextTurn } from "../../natives.js";
import { newPart, partPrefix, writeWhole } from "../../node/write-whole.js";
import type { Chunks, Folder, Part } from "../platform.js";
import { withLock } from "../../node/lock.js";

/** Small enough to stay in the processor's cache while it is copied and checked. */
const CHUNK_BYTES = 1 << 18;
const CHUNKS_IN_A_TURN = 16;

export class DiskFolder implements Folder {
  readonly #root: string;

  constructor(root: string) {
    this.#root = resolve(root);
  }

  locate(name: string): string {
    return join(this.#root, name);
  }

  async size(name: string): Promise<number | undefined> {
    requirePermission("read", [this.#root], "read the offline models");
    const stats = await stat(this.locate(name)).catch(() => undefined);
    return stats?.isFile() ? stats.size : undefined;
  }

  async *read(name: string): AsyncIterable<Uint8Array> {
    const file = openSync(this.locate(name), "r");
    try {
      // One buffer for the whole file: fresh ones would pile up as garbage faster than it is freed.
      const buffer = new Uint8Array(CHUNK_BYTES);
      for (let count = 1; ; count++) {
        // A trip to the thread pool for each chunk would cost more than reading it.
        if (count % CHUNKS_IN_A_TURN === 0) await nextTurn();
        const bytesRead = readSync(file, buffer);
        if (bytesRead === 0) return;
        yield buffer.subarray(0, bytesRead);
      }
    } finally {
      closeSync(file);
    }
  }

  /** Synchronous, since a read this small is far quicker than a trip to the thread pool. */
  readParts(name: string, offsets: Uint32Array, length: number): Uint8Array {
    const parts = new Uint8Array(offsets.length * length);
    const file = openSync(this.locate(name), "r");
    try {
      offsets.forEach((offset, index) => readSync(file, parts, index * length, length, offset));
    } finally {
      closeSync(file);
    }
    return parts;
  }

  async #readyToWrite(name: string): Promise<string> {
    requirePermission("write", [this.#root], "save the offline models");
    const path = this.locate(name);
    await mkdir(dirname(path), { recursive: true });
    return path;
  }

  async write(name: string, chunks: Chunks): Promise<void> {
    const path = await this.#readyToWrite(name);
    await removeParts(path, false);
    await writeWhole(path, chunks);
  }

  async writeParts(name: string, parts: AsyncIterable<Part>): Promise<void> {
    const path = await this.#readyToWrite(name);
    await removeParts(path, false);
    const part = newPart(path);
    try {
      const file = await open(part, "w");
      try {
        for await (const { offset, bytes } of parts) {
          for (let done = 0; done < bytes.length;) {
            done += (await file.write(bytes, done, bytes.length - done, offset + done))
              .bytesWritten;
          }
        }
        // The published files go next, so a power cut must not leave this one empty.
        await file.sync();
      } finally {
        await file.close();
      }
      await rename(part, path);
    } finally {
      await rm(part, { force: true });
    }
  }

  /** What was left is copied and not added to, since its writer may only seem to be dead. */
  async resume(
    name: string,
    chunks: (left: Chunks) => Chunks,
    leaves: (error: unknown) => boolean,
  ): Promise<void> {
    const path = await this.#readyToWrite(name);
    const left = await removeParts(path, true);
    const part = newPart(path);
    let sparesLargest = false;
    try {
      await writeFile(part, chunks(left ? this.read(join(dirname(name), left)) : []));
      await rename(part, path);
    } catch (error) {
      sparesLargest = leaves(error);
      throw error;
    } finally {
      await removeParts(path, sparesLargest);
    }
  }

  inTurn<T>(name: string, work: () => Promise<T>, onWait: () => void): Promise<T> {
    if (!isAllowed("write", this.#root)) return work();
    return withLock(`${this.locate(name)}.lock`, work, onWait);
  }
}

/**
 * Writers take turns, so any part that is here was left by one that has ended. Resolves to the
 * name of the part that it spares.
 */
async function removeParts(path: string, sparesLargest: boolean): Promise<string | undefined> {
  const folder = dirname(path);
  const parts = [];
  for (const name of await readdir(folder)) {
    if (!name.startsWith(partPrefix(basename(path)))) continue;
    parts.push({ name, size: (await stat(join(folder, name)).catch(() => undefined))?.size ?? 0 });
  }
  const [largest] = parts.sort((a, b) => b.size - a.size);
  const spared = sparesLargest && largest?.size ? parts.shift() : undefined;
  for (const { name } of parts) await rm(join(folder, name), { force: true });
  return spared?.name;
}
