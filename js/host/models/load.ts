// Gets a model into wasm memory by the cheapest route: its prepared form in the user's cache, else
// its published files, which are downloaded unless `modelsDir` is a local folder. The cache
// keeps a download only until it is prepared.
import { platform } from "#platform";
import type { Job, Model } from "../wasm/inference.js";
import { AdjudgeError, describeError } from "../error.js";
import type { FileName, Repository } from "./catalog.js";
import type { Folder } from "./platform.js";
import { findPreparedName, prepare, readPrepared, readWords, succeeds } from "./prepared.js";
import { announce } from "./progress.js";
import { findDamaged, findMissing, inTurn, pathOf, pull } from "./store.js";

export interface Loaded {
  model: Model;
  /** Where its prepared form is, if that could be saved. */
  file: { place: string; name: string };
  /** Reads the words that `job` needs. If the cache no longer has them, it is filled again. */
  supply(job: Job): Promise<void>;
}

/** Nothing unless `modelsDir` is a local folder, which must then hold the model's files. */
export async function givenFolder(
  repository: Repository,
  modelsDir?: string,
): Promise<Folder | undefined> {
  if (modelsDir === undefined || /^https?:\/\//i.test(modelsDir)) return undefined;
  const given = platform.folder(modelsDir);
  refuse(given, repository, await findMissing(given, repository));
  return given;
}

/** With `whole`, every word is checked now. Unless it `cleans`, published files are left alone. */
export async function load(
  repository: Repository,
  modelsDir?: string,
  { whole = false, cleans = true } = {},
): Promise<Loaded> {
  try {
    // Even with a prepared copy at hand: a wrong folder should not work on one machine only.
    const given = await givenFolder(repository, modelsDir);
    const url = given ? undefined : modelsDir;
    const loaded = await loadOrPrepare(repository, { whole, cleans: cleans && !given }, given, url);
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
  { whole, cleans }: { whole: boolean; cleans: boolean },
  given?: Folder,
  url?: string,
): Promise<Loaded> {
  const cache = platform.cache();
  const name = await findPreparedName(repository);
  const cleaner = platform.cleaner?.(cache);
  const weights = pathOf(repository, "model.safetensors");
  if (given) await cleaner?.keep(given.locate(weights));

  async function create(withWords: boolean): Promise<Model> {
    if (url?.endsWith(`/${name}`) && platform.fetchPrepared) {
      return adopt(await platform.fetchPrepared(url, repository, name), cache, name);
    }
    const published = given ?? platform.downloads();
    const downloads = !given && (await published.size(weights)) === undefined;
    if (given) refuse(given, repository, (await findDamaged(given, repository))[0]);
    else await pull(published, repository, url);
    await cleaner?.noteOwner(repository.name, downloads);
    announce(repository, "preparing");
    const { model, isSaved } = await prepare(published, repository, cache, withWords);
    if (isSaved && cleans) await cleaner?.removePublished(repository.name);
    return model;
  }

  /** Published files go only once every byte of the prepared form has been found sound. */
  async function readOrCreate(): Promise<Model> {
    const found = await readPrepared(cache, name, true);
    if (found && cleans) await cleaner?.removePublished(repository.name);
    return found ?? create(false);
  }

  // An earlier version, or a run that was killed, has left them.
  const hasSpare = cleans && (await cleaner?.hasSpare(repository.name));
  // Whoever has the turn before us will probably do the work.
  const model =
    (hasSpare ? undefined : await readPrepared(cache, name, whole)) ??
    (await inTurn(cache, repository, readOrCreate));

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
  return { model, file: { place: cache.locate(""), name }, supply };
}

/** Takes a prepared form that was made elsewhere, and keeps it if there is room. */
async function adopt(served: Folder, cache: Folder, name: string): Promise<Model> {
  const model = await readPrepared(served, name);
  if (!model) throw new Error("its file is damaged, which `npx adjudge models pull` mends");
  await succeeds(cache.write(name, served.read(name)));
  return model;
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
