// A model's prepared form as a file: its name, reading it, checking it, and making it.
import {
  compile,
  type Job,
  Loader,
  type Model,
  preparedName,
  Preparer,
} from "../wasm/inference.js";
import { FILE_NAMES, type FileName, type Repository } from "./catalog.js";
import type { Folder, Part } from "./platform.js";
import { pathOf } from "./store.js";

const CHUNK_BYTES = 1 << 20;
const WORDS_AT_ONCE = 512;

export async function findPreparedName({ name, files }: Repository): Promise<string> {
  await compile();
  return `${name}/${preparedName(FILE_NAMES.map((file) => files[file].sha256).join())}`;
}

/**
 * Undefined if it is absent, damaged or another model's. The word table stays in a folder that can
 * read parts, and a row is checked when it is needed, or now with `whole`.
 */
export async function readPrepared(
  folder: Folder,
  name: string,
  whole = false,
): Promise<Model | undefined> {
  const size = await folder.size(name);
  if (size === undefined) return undefined;
  let model;
  try {
    model = await feed(new Loader(name, size, !folder.readParts), folder.read(name));
    if (whole) checkWords(folder, name, size, model);
    return model;
  } catch {
    model?.free();
    return undefined;
  }
}

/** False if the prepared form has been deleted or damaged since the model was loaded. */
export function readWords(cache: Folder, name: string, model: Model, job: Job): boolean {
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

function checkWords(folder: Folder, name: string, size: number, model: Model): void {
  if (!folder.readParts) return;
  const step = WORDS_AT_ONCE * model.wordBytes();
  for (let offset = model.wordsStart(); offset < size; offset += step) {
    const length = Math.min(step, size - offset);
    model.checkWords(offset, folder.readParts(name, Uint32Array.of(offset), length));
  }
}

/**
 * Prepares the `published` files and saves the result. Without a writable cache the
 * model still works, and holds its word table whether or not it is wanted `withWords`.
 */
export async function prepare(
  published: Folder,
  repository: Repository,
  cache: Folder,
  withWords: boolean,
): Promise<{ model: Model; isSaved: boolean }> {
  const name = await findPreparedName(repository);
  const whole = async (file: FileName): Promise<Uint8Array> => {
    const bytes = new Uint8Array(repository.files[file].size);
    let filled = 0;
    for await (const chunk of published.read(pathOf(repository, file))) {
      bytes.set(chunk, filled);
      filled += chunk.length;
    }
    return bytes;
  };
  const start = async (keepsWords: boolean): Promise<Preparer> =>
    new Preparer(name, await whole("config.json"), await whole("tokenizer.json"), keepsWords);
  const weights = (): AsyncIterable<Uint8Array> =>
    published.read(pathOf(repository, "model.safetensors"));

  let model: Model | undefined;
  // Wasm memory never shrinks, so each word goes to the file as soon as it is made.
  async function* parts(): AsyncIterable<Part> {
    const preparer = await start(false);
    let isFed = false;
    try {
      for await (const chunk of weights()) {
        preparer.push(chunk);
        yield { offset: preparer.wordsOffset(), bytes: preparer.takeWords() };
      }
      isFed = true;
    } finally {
      if (!isFed) preparer.free();
    }
    yield* partsOf((model = preparer.finish()));
  }
  if (!withWords && cache.writeParts) {
    if ((await succeeds(cache.writeParts(name, parts()))) && model) return { model, isSaved: true };
    model?.free();
  }
  model = await feed(await start(true), weights());
  return { model, isSaved: await succeeds(cache.write(name, chunksOf(model))) };
}

export function succeeds(work: Promise<void>): Promise<boolean> {
  return work.then(
    () => true,
    () => false,
  );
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

function* chunksOf(model: Model): Iterable<Uint8Array> {
  for (const { bytes } of partsOf(model)) yield bytes;
}

/** The file from its start, as far as the model holds it. */
function* partsOf(model: Model): Iterable<Part> {
  for (let offset = 0; ;) {
    const bytes = model.prepared(offset, CHUNK_BYTES);
    if (bytes.length === 0) return;
    yield { offset, bytes };
    offset += bytes.length;
  }
}
