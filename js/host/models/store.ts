// A model's published files in a folder, as OWNER/NAME/FILE: the user's cache, or their `modelsDir`.
import { platform } from "#platform";
import { AdjudgeError, describeError } from "../error.js";
import { clock } from "../natives.js";
import { downloadSize, FILE_NAMES, megabytes, type FileName, type Repository } from "./catalog.js";
import { download, DownloadError } from "./download.js";
import { findHub, type Source } from "./hub.js";
import type { Chunks, Folder } from "./platform.js";
import { announce, listenersOf } from "./progress.js";
import { trySources } from "./tries.js";

const LINE_EVERY_MS = 5_000;
const EVENT_EVERY_MS = 100;

export function pathOf(repository: Repository, file: FileName): string {
  return `${repository.name}/${file}`;
}

/** The first file that is absent or has the wrong size. Reads none of them. */
export async function findMissing(
  folder: Folder,
  repository: Repository,
): Promise<FileName | undefined> {
  for (const file of FILE_NAMES) {
    if ((await folder.size(pathOf(repository, file))) !== repository.files[file].size) return file;
  }
  return undefined;
}

export async function checksum(folder: Folder, path: string): Promise<string> {
  const hash = platform.sha256();
  for await (const chunk of folder.read(path)) hash.update(chunk);
  return hash.digest("hex");
}

/** The files that are absent or fail their checksum. */
export async function findDamaged(folder: Folder, repository: Repository): Promise<FileName[]> {
  const damaged: FileName[] = [];
  for (const file of FILE_NAMES) {
    const path = pathOf(repository, file);
    const { size, sha256 } = repository.files[file];
    const isWhole = (await folder.size(path)) === size;
    if (!isWhole || (await checksum(folder, path)) !== sha256) damaged.push(file);
  }
  return damaged;
}

/** Keeps other processes from doing the same work on the same model at the same time. */
export function inTurn<T>(
  folder: Folder,
  { name }: { name: string },
  work: () => Promise<T>,
): Promise<T> {
  return folder.inTurn(name, work, () => {
    platform.report(`waiting for another process that is fetching ${name}`);
  });
}

/** Downloads whichever of the model's files `folder` does not have intact. Call it `inTurn`. */
export async function pull(
  folder: Folder,
  repository: Repository,
  modelsUrl?: string,
): Promise<void> {
  const files = await findDamaged(folder, repository);
  if (files.length === 0) return;
  const hub = findHub(repository, modelsUrl);
  let { sources } = hub;
  const size = megabytes(downloadSize(repository));
  const place = folder.locate(repository.name);
  say(repository, `downloading ${repository.name} (${size}) from ${hub.address} to ${place}`);
  const sizeOf = (file: FileName): number => repository.files[file].size;
  let present = downloadSize(repository) - files.reduce((sum, file) => sum + sizeOf(file), 0);
  announce(repository, "downloading", present);
  const onRateLimit = (waitMs: number): void =>
    platform.report(`${hub.address} limits downloads, so waiting ${Math.ceil(waitMs / 1000)} s`);
  for (const file of files) {
    const save = (from: Source): Promise<void> => {
      const path = pathOf(repository, file);
      const chunks = (left: Chunks): Chunks =>
        withProgress(download(from, repository, file, left), repository, present);
      return folder.resume?.(path, chunks, leavesGoodBytes) ?? folder.write(path, chunks([]));
    };
    try {
      sources = [...new Set([await trySources(sources, save, onRateLimit), ...sources])];
    } catch (error) {
      throw explain(error, repository, place);
    }
    present += sizeOf(file);
  }
  say(repository, `downloaded ${repository.name}`);
}

/** An `onProgress` callback takes the place of these lines. */
function say(repository: Repository, line: string): void {
  if (listenersOf(repository).size === 0) platform.report(line);
}

function leavesGoodBytes(error: unknown): boolean {
  return error instanceof DownloadError && error.fault !== "wrong";
}

/** Whole lines at a slow pace, which read as well in a CI log as in a terminal. */
async function* withProgress(
  chunks: AsyncIterable<Uint8Array>,
  repository: Repository,
  received: number,
): AsyncIterable<Uint8Array> {
  const total = megabytes(downloadSize(repository));
  let reportedAt = clock.now();
  let announcedAt = reportedAt;
  for await (const chunk of chunks) {
    received += chunk.length;
    if (clock.now() - announcedAt >= EVENT_EVERY_MS) {
      announcedAt = clock.now();
      announce(repository, "downloading", Math.min(received, downloadSize(repository)));
    }
    if (clock.now() - reportedAt >= LINE_EVERY_MS) {
      reportedAt = clock.now();
      say(repository, `${repository.name}: ${megabytes(received)} of ${total}`);
    }
    yield chunk;
  }
}

function explain(error: unknown, { name }: Repository, place: string): AdjudgeError {
  if (error instanceof AdjudgeError) return error;
  const message =
    error instanceof DownloadError
      ? `The offline judge needs the model ${name}, which is not on this machine, and ` +
        `${error.message}.\n${platform.withoutHub} ` +
        "filled by `npx adjudge models pull --dir DIR`."
      : `The model ${name} could not be saved in ${place} (${describeError(error)}).\n` +
        "Make room there, or choose a writable folder with ADJUDGE_CACHE_DIR or `--dir`.";
  return new AdjudgeError("model_unavailable", message);
}
