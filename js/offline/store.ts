// A model's published files in a folder, as OWNER/NAME/FILE: the user's cache, or their `modelsDir`.
import { platform } from "#offline/platform";
import { AdjudgeError, describeError } from "../core/error.js";
import { clock, sleep } from "../core/natives.js";
import { downloadSize, FILE_NAMES, megabytes, type FileName, type Repository } from "./catalog.js";
import { download, DownloadError, findHub } from "./download.js";
import type { Folder } from "./platform.js";

const RETRY_DELAYS_MS = [250, 1_000];
const PROGRESS_EVERY_MS = 5_000;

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

/** The files that are absent or fail their checksum. */
export async function findDamaged(folder: Folder, repository: Repository): Promise<FileName[]> {
  const damaged: FileName[] = [];
  for (const file of FILE_NAMES) {
    const path = pathOf(repository, file);
    const { size, sha256 } = repository.files[file];
    const hash = platform.sha256();
    if ((await folder.size(path)) === size) {
      for await (const chunk of folder.read(path)) hash.update(chunk);
    }
    if (hash.digest("hex") !== sha256) damaged.push(file);
  }
  return damaged;
}

/** Keeps other processes from doing the same work on the same model at the same time. */
export function inTurn<T>(
  folder: Folder,
  { name }: Repository,
  work: () => Promise<T>,
): Promise<T> {
  return folder.inTurn(name, work, () => {
    platform.report(`waiting for another process that is fetching ${name}`);
  });
}

/** Downloads whichever of the model's files `folder` does not have intact. Call it `inTurn`. */
export async function pull(folder: Folder, repository: Repository): Promise<void> {
  const files = await findDamaged(folder, repository);
  if (files.length === 0) return;
  const hub = findHub();
  const size = megabytes(downloadSize(repository));
  const place = folder.locate(repository.name);
  platform.report(`downloading ${repository.name} (${size}) from ${hub.address} to ${place}`);
  for (const file of files) {
    const chunks = (): AsyncIterable<Uint8Array> =>
      withProgress(download(hub, repository, file), repository, file);
    await retrying(() => folder.write(pathOf(repository, file), chunks())).catch((error) => {
      throw explain(error, repository, place);
    });
  }
  platform.report(`downloaded ${repository.name}`);
}

async function retrying(attempt: () => Promise<void>): Promise<void> {
  for (const delay of RETRY_DELAYS_MS) {
    try {
      return await attempt();
    } catch (error) {
      if (error instanceof DownloadError && !error.worthRetrying) throw error;
      await sleep(delay);
    }
  }
  return attempt();
}

/** Whole lines at a slow pace, which read as well in a CI log as in a terminal. */
async function* withProgress(
  chunks: AsyncIterable<Uint8Array>,
  repository: Repository,
  file: FileName,
): AsyncIterable<Uint8Array> {
  const total = megabytes(repository.files[file].size);
  let received = 0;
  let reportedAt = clock.now();
  for await (const chunk of chunks) {
    received += chunk.length;
    if (clock.now() - reportedAt >= PROGRESS_EVERY_MS) {
      reportedAt = clock.now();
      platform.report(`${pathOf(repository, file)}: ${megabytes(received)} of ${total}`);
    }
    yield chunk;
  }
}

function explain(error: unknown, { name }: Repository, place: string): AdjudgeError {
  const message =
    error instanceof DownloadError
      ? `The offline judge needs the model ${name}, which is not on this machine, and ` +
        `${error.message}.\nRun \`npx adjudge models pull\` while online, or set HF_ENDPOINT to a ` +
        "mirror, or set `modelsDir` to a folder filled by `npx adjudge models pull --dir DIR`."
      : `The model ${name} could not be saved in ${place} (${describeError(error)}).\n` +
        "Make room there, or choose a writable folder with ADJUDGE_CACHE_DIR or `--dir`.";
  return new AdjudgeError("model_unavailable", message);
}
