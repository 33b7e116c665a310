// Removes from the cache what adjudge put there and no longer needs.
//
// The cache may also be somebody's `modelsDir`, whose files have the same names. So published
// files count as ours only beside a mark of the cache, and never beside a mark of the user's.
import { lstat, readdir, realpath, rm, rmdir, writeFile } from "node:fs/promises";
import { basename, dirname, join, sep } from "node:path";
import { isAllowed } from "../../deno.js";
import { FILE_NAMES } from "../catalog.js";
import type { Cleaner } from "../platform.js";

const WEIGHTS = "model.safetensors";
const PREPARED = /^prepared-v\d+-[\da-f]{16}$/;
const PART = /\.part-[\da-f-]{36}$/;
/** Stands beside published files that are waiting to be removed. */
const DOWNLOADED = "downloaded-by-adjudge";
const KEEP = "keep-published-files";
/** What Git and Hugging Face's own clients leave beside the files. */
const OTHER_TOOLS = [".git", ".gitattributes", ".cache"];

const isPublished = (file: string): boolean => (FILE_NAMES as readonly string[]).includes(file);
/** Earlier versions left no mark but their prepared forms. */
const EARLIER = /^prepared-v[12]-/;

/** Whatever came after a later prepared form, with no mark, is not ours. */
function isMarked(files: string[]): boolean {
  const prepared = files.filter((file) => PREPARED.test(file));
  const isEarlier = prepared.length > 0 && prepared.every((file) => EARLIER.test(file));
  return files.includes(DOWNLOADED) || isEarlier;
}

function isPart(file: string): boolean {
  const target = file.replace(PART, "");
  return target !== file && (isPublished(target) || PREPARED.test(target));
}

export class DiskCleaner implements Cleaner {
  constructor(readonly root: string) {}

  async noteOwner(model: string, wasDownloaded: boolean): Promise<void> {
    const files = await this.#list(model);
    const areOurs = wasDownloaded || (await this.#published(model, files)).length > 0;
    if (areOurs) await this.#mark(join(this.root, model), DOWNLOADED);
    else if (files.includes(WEIGHTS) && !isMarked(files)) {
      await this.#mark(join(this.root, model), KEEP);
    }
  }

  async keep(path: string): Promise<void> {
    if (!this.#isAllowed()) return;
    const paths = await Promise.all([realpath(this.root), realpath(path)]).catch(() => undefined);
    if (!paths?.[1].startsWith(paths[0] + sep)) return;
    const folder = dirname(paths[1]);
    const files = await readdir(folder).catch((): string[] => []);
    if (isMarked(files) && !files.includes(KEEP)) await this.#mark(folder, KEEP);
  }

  async hasSpare(model: string): Promise<boolean> {
    const published = await this.#published(model, await this.#list(model));
    // The mark shows that the folder can be changed. Deno's `access` needs one more permission.
    return published.length > 0 && this.#mark(join(this.root, model), DOWNLOADED);
  }

  async removePublished(model: string): Promise<number> {
    const files = await this.#list(model);
    const marks = files.filter((file) => file === DOWNLOADED);
    return this.#remove(model, [...(await this.#published(model, files)), ...marks]);
  }

  async removeAllBut(model: string, prepared?: string): Promise<number> {
    const published = await this.removePublished(model);
    const others = (await this.#list(model)).filter(
      (file) => isPart(file) || (PREPARED.test(file) && file !== basename(prepared ?? "")),
    );
    const bytes = published + (await this.#remove(model, others));
    // This fails unless it is empty.
    if (others.length > 0) await rmdir(join(this.root, model)).catch(() => {});
    return bytes;
  }

  #isAllowed(): boolean {
    return isAllowed("read", this.root) && isAllowed("write", this.root);
  }

  async #list(model: string): Promise<string[]> {
    if (!this.#isAllowed()) return [];
    return readdir(join(this.root, model)).catch(() => []);
  }

  /** Those that are ours. */
  async #published(model: string, files: string[]): Promise<string[]> {
    const published = files.filter(isPublished);
    if (published.length === 0 || files.includes(KEEP) || !isMarked(files)) return [];
    const folder = join(this.root, model);
    if (files.includes(DOWNLOADED)) return published;
    try {
      // Earlier versions made no links.
      const paths = [dirname(folder), folder, ...published.map((file) => join(folder, file))];
      const stats = await Promise.all(paths.map((path) => lstat(path)));
      const isLinked = stats.some((it) => it.isSymbolicLink());
      return isLinked || files.some((file) => OTHER_TOOLS.includes(file)) ? [] : published;
    } catch {
      return [];
    }
  }

  async #remove(model: string, files: string[]): Promise<number> {
    let bytes = 0;
    for (const file of files) {
      const path = join(this.root, model, file);
      try {
        const { size } = await lstat(path);
        await rm(path);
        bytes += size;
      } catch {
        // It only takes up room, and the next run tries again.
      }
    }
    return bytes;
  }

  /** Where this fails, nothing can be removed either. */
  #mark(folder: string, name: string): Promise<boolean> {
    return writeFile(join(folder, name), "").then(
      () => true,
      () => false,
    );
  }
}
