// Gets a model into wasm memory by the cheapest route: its prepared form in the user's cache, else
// its published files, which are downloaded unless `modelsDir` is a local folder.
import { platform } from "#platform";
import {
  compile,
  type Job,
  Loader,
  type Model,
  preparedVersion,
  Preparer,
} from "../wasm/inference.js";
import { AdjudgeError, describeError } from "../error.js";
import { FILE_NAMES, type FileName, type Repository } from "./catalog.js";
import type { Folder } from "./platform.js";
import { announce } from "./progress.js";
import { findDamaged, findMissing, inTurn, pathOf, pull } from "./store.js";

const CHUNK_BYTES = 1 << 20;

export interface Loaded {
  model: Model;
  /** Reads the words that `job` needs. If the cache no longer has them, it is filled again. */
  supply(job: Job): Promise<void>;
}

/** With `whole`, every word is read and checked now. */
export async function load(
  repository: Repository,
  modelsDir?: string,
  { whole = false } = {},
): Promise<Loaded> {
  try {
    const url = /^https?:\/\//i.test(modelsDir ?? "") ? modelsDir : undefined;
    const given = modelsDir === undefined || url ? undefined : platform.folder(modelsDir);
    // Even with a prepared copy at hand: a wrong folder should not work on one machine only.
    if (given) refuse(given, repository, await findMissing(given, repository));
    await compile();
    const loaded = await loadOrPrepare(repository, whole, given, url);
    announce(repository, "ready");
    return loaded;
  } catch (error) {
    if (error instanceof AdjudgeError) throw error;
    const message = `The model ${repository.name} could not be loaded: ${describeError(error)}.`;
    throw new AdjudgeError("model_unavailable", message);
  }
}

async function loadOrPrepare(
  repository: Repository,
  whole: boolean,
  given?: Folder,
  url?: string,
): Promise<Loaded> {
  const cache = platform.cache();
  const name = preparedName(repository);
  const keepsWords = whole || !cache.readParts;
  const create = async (withWords: boolean): Promise<Model> => {
    const published = given ?? platform.downloads();
    if (given) refuse(given, repository, (await findDamaged(given, repository))[0]);
    else await pull(published, repository, url);
    announce(repository, "preparing");
    const model = await prepare(published, repository);
    // Without a writable cache the model still works, and each process prepares its own.
    const isStored = await cache.write(name, preparedChunks(model)).then(
      () => true,
      () => false,
    );
    if (isStored && !withWords) model.forgetWords();
    return model;
  };
  const read = (): Promise<Model | undefined> => readPrepared(cache, name, keepsWords);
  // Whoever had the turn before us has probably done the work.
  const createOnce = async (): Promise<Model> => (await read()) ?? create(keepsWords);
  const model = (await read()) ?? (await inTurn(cache, repository, createOnce));

  async function supply(job: Job): Promise<void> {
    if (readWords(cache, name, model, job)) return;
    await inTurn(cache, repository, async () => {
      if (readWords(cache, name, model, job)) return;
      const fresh = await create(true);
      model.swapWords(fresh);
      fresh.free();
      announce(repository, "ready");
    });
  }
  return { model, supply };
}

/** False if the prepared form has been deleted or damaged since the model was loaded. */
function readWords(cache: Folder, name: string, model: Model, job: Job): boolean {
  const offsets = job.missingWords();
  if (offsets.length === 0) return true;
  try {
    model.supplyWords(
      offsets,
      cache.readParts?.(name, offsets, model.wordBytes()) ?? new Uint8Array(),
    );
    return true;
  } catch {
    return false;
  }
}

/** Named for what it was made from and how, so that versions of adjudge can share a cache. */
function preparedName(repository: Repository): string {
  const hash = platform.sha256();
  for (const file of FILE_NAMES) hash.update(repository.files[file].sha256);
  return `${repository.name}/prepared-v${preparedVersion()}-${hash.digest("hex").slice(0, 16)}`;
}

/** The name that `load` looks for in the cache. */
export async function findPreparedName(repository: Repository): Promise<string> {
  await compile();
  return preparedName(repository);
}

/** Undefined if it is absent or damaged, either of which is mended by preparing it again. */
async function readPrepared(
  cache: Folder,
  name: string,
  withWords: boolean,
): Promise<Model | undefined> {
  const size = await cache.size(name);
  if (size === undefined) return undefined;
  try {
    return await feed(new Loader(size, withWords), cache.read(name));
  } catch {
    return undefined;
  }
}

async function prepare(folder: Folder, repository: Repository): Promise<Model> {
  const whole = async (file: FileName): Promise<Uint8Array> => {
    const bytes = new Uint8Array(repository.files[file].size);
    let filled = 0;
    for await (const chunk of folder.read(pathOf(repository, file))) {
      bytes.set(chunk, filled);
      filled += chunk.length;
    }
    return bytes;
  };
  const preparer = new Preparer(await whole("config.json"), await whole("tokenizer.json"));
  return feed(preparer, folder.read(pathOf(repository, "model.safetensors")));
}

async function feed(builder: Loader | Preparer, chunks: AsyncIterable<Uint8Array>): Promise<Model> {
  try {
    for await (const chunk of chunks) if (!builder.push(chunk)) break;
  } catch (error) {
    builder.free();
    throw error;
  }
  return builder.finish();
}

function* preparedChunks(model: Model): Iterable<Uint8Array> {
  for (let offset = 0; ;) {
    const chunk = model.prepared(offset, CHUNK_BYTES);
    if (chunk.length === 0) return;
    offset += chunk.length;
    yield chunk;
  }
}

function refuse(modelsDir: Folder, repository: Repository, badFile: FileName | undefined): void {
  if (badFile === undefined) return;
  throw new AdjudgeError(
    "model_unavailable",
    `${modelsDir.locate(pathOf(repository, badFile))} is missing or damaged, and nothing is ` +
      "downloaded while `modelsDir` is set.\n" +
      `Fill the folder with \`npx adjudge models pull --dir "${modelsDir.locate("")}"\`.`,
  );
}
