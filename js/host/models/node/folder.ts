import { closeSync, openSync, readSync } from "node:fs";
import { mkdir, open, readdir, rm, stat } from "node:fs/promises";
import { basename, dirname, join, resolve } from "node:path";
import { isAllowed, requirePermission } from "../../deno.js";
import { partPrefix, writeWhole } from "../../node/write-whole.js";
import type { Chunks, Folder } from "../platform.js";
import { withLock } from "./lock.js";

const CHUNK_BYTES = 1 << 20;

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
    const file = await open(this.locate(name));
    try {
      // One buffer for the whole file: fresh ones would pile up as garbage faster than it is freed.
      const buffer = new Uint8Array(CHUNK_BYTES);
      for (;;) {
        const { bytesRead } = await file.read(buffer);
        if (bytesRead === 0) return;
        yield buffer.subarray(0, bytesRead);
      }
    } finally {
      await file.close();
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

  async write(name: string, chunks: Chunks): Promise<void> {
    requirePermission("write", [this.#root], "save the offline models");
    const path = this.locate(name);
    await mkdir(dirname(path), { recursive: true });
    await removeAbandonedParts(path);
    await writeWhole(path, chunks);
  }

  inTurn<T>(name: string, work: () => Promise<T>, onWait: () => void): Promise<T> {
    if (!isAllowed("write", this.#root)) return work();
    return withLock(`${this.locate(name)}.lock`, work, onWait);
  }
}

/** Writers take turns, so any part that is here now was left by one that was killed. */
async function removeAbandonedParts(path: string): Promise<void> {
  for (const name of await readdir(dirname(path))) {
    if (name.startsWith(partPrefix(basename(path)))) {
      await rm(join(dirname(path), name), { force: true });
    }
  }
}
