import { existsSync } from "node:fs";
import { parseArgs } from "node:util";
import { platform } from "#platform";
import { AdjudgeError } from "../../host/error.js";
import {
  catalog,
  downloadSize,
  megabytes,
  namedEmbeddings,
  retired,
  type Repository,
} from "../../host/models/catalog.js";
import { load } from "../../host/models/load.js";
import type { Folder } from "../../host/models/platform.js";
import { findPreparedName, readPrepared } from "../../host/models/prepared.js";
import { findDamaged, findMissing, inTurn, pathOf, pull } from "../../host/models/store.js";

const USAGE = `Usage: adjudge models pull [ROLE...] [--dir DIR]
       adjudge models list [ROLE...] [--dir DIR]

pull   Downloads the offline judge's models ahead of time, mends damaged files,
       and removes from the cache what this version does not need.
list   Shows each model, its size and whether it is here.

ROLE   One of ${[...catalog.keys()].join(", ")}. By default, pull fetches all but
       multilingual, which only text in another language than English needs.
--dir  A folder for the modelsDir setting, in place of your cache.`;

export async function models(args: string[]): Promise<number> {
  const { values, positionals } = parseArgs({
    args,
    options: { dir: { type: "string" }, help: { type: "boolean", short: "h" } },
    allowPositionals: true,
  });
  const [action, ...roles] = positionals;
  if (values.help) {
    console.log(USAGE);
    return 0;
  }
  if (action !== "pull" && action !== "list") return misuse("models needs pull or list");
  if (values.dir === "") return misuse("--dir needs a folder");
  const unknown = roles.find((role) => !catalog.has(role));
  if (unknown !== undefined) return misuse(`there is no role ${JSON.stringify(unknown)}`);

  const chosen = [...catalog]
    .filter(([role, { onlyIfNamed }]) =>
      roles.length === 0 ? action === "list" || !onlyIfNamed : roles.includes(role),
    )
    .map(([role, { repository }]) => ({ role, repository }));
  const isCache = values.dir === undefined;
  const folder = values.dir === undefined ? platform.cache() : platform.folder(values.dir);
  try {
    if (action === "pull") {
      const wanted = new Set(chosen.map((it) => it.repository));
      if (isCache) await fillCache(folder, wanted);
      else for (const repository of wanted) await fill(folder, repository);
    }
    await list(folder, chosen, isCache);
  } catch (error) {
    if (!(error instanceof AdjudgeError)) throw error;
    console.error(`adjudge: ${error.message}`);
    return 1;
  }
  return 0;
}

async function fill(folder: Folder, repository: Repository): Promise<void> {
  await inTurn(folder, repository, async () => {
    await pull(folder, repository);
    // The folder may be a cache as well.
    await platform.cleaner?.(folder).keep(folder.locate(pathOf(repository, "model.safetensors")));
  });
}

/** Whether the cache has the prepared form, sound in every byte. */
async function isPrepared(cache: Folder, repository: Repository): Promise<boolean> {
  const model = await readPrepared(cache, await findPreparedName(repository), true);
  model?.free();
  return model !== undefined;
}

async function fillCache(cache: Folder, wanted: Set<Repository>): Promise<void> {
  async function remove(name: string, why: string, prepared?: string): Promise<void> {
    const work = async (): Promise<number> =>
      (await platform.cleaner?.(cache).removeAllBut(name, prepared)) ?? 0;
    const bytes = await inTurn(cache, { name }, work);
    if (bytes > 0) platform.report(`removed ${megabytes(bytes)} of ${name}, ${why}`);
  }
  for (const name of retired) {
    // Taking a turn would make the folder.
    if (existsSync(cache.locate(name))) await remove(name, "which this version does not use");
  }
  const entries = [...catalog.values(), ...namedEmbeddings];
  for (const repository of new Set(entries.map((entry) => entry.repository))) {
    if (!(await isPrepared(cache, repository))) {
      // One that was not asked for is prepared if that takes no download, so that it shrinks too.
      if (!wanted.has(repository) && (await findDamaged(cache, repository)).length > 0) continue;
      (await load(repository, undefined, { whole: true, cleans: false })).model.free();
      if (!(await isPrepared(cache, repository))) continue;
    }
    const why = "which needs only its prepared form";
    await remove(repository.name, why, await findPreparedName(repository));
  }
}

async function stateOf(folder: Folder, repository: Repository, isCache: boolean): Promise<string> {
  if (!(await findMissing(folder, repository))) return "downloaded";
  const size = isCache ? await folder.size(await findPreparedName(repository)) : undefined;
  if (size === undefined) return "not downloaded";
  return (await isPrepared(folder, repository)) ? "downloaded" : "damaged";
}

async function list(
  folder: Folder,
  chosen: { role: string; repository: Repository }[],
  isCache: boolean,
): Promise<void> {
  console.log(`Models in ${folder.locate("")}`);
  for (const { role, repository } of chosen) {
    const state = await stateOf(folder, repository, isCache);
    const size = megabytes(downloadSize(repository)).padStart(7);
    console.log(`  ${role.padEnd(14)}${state.padEnd(15)}${size}  ${repository.name}`);
  }
}

function misuse(problem: string): number {
  console.error(`adjudge: ${problem}.\n\n${USAGE}`);
  return 2;
}
