import { parseArgs } from "node:util";
import { platform } from "#platform";
import { AdjudgeError } from "../../host/error.js";
import { catalog, downloadSize, megabytes, type Repository } from "../../host/models/catalog.js";
import { load } from "../../host/models/load.js";
import type { Folder } from "../../host/models/platform.js";
import { findMissing, inTurn, pull } from "../../host/models/store.js";

const USAGE = `Usage: adjudge models pull [ROLE...] [--dir DIR]
       adjudge models list [ROLE...] [--dir DIR]

pull   Downloads the offline judge's models ahead of time, and mends damaged files.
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
  const folder = values.dir === undefined ? platform.cache() : platform.folder(values.dir);
  try {
    for (const repository of new Set(action === "pull" ? chosen.map((it) => it.repository) : [])) {
      await inTurn(folder, repository, () => pull(folder, repository));
      // Loading leaves the prepared form in the cache, so the first test starts quickly too.
      if (values.dir === undefined)
        (await load(repository, undefined, { whole: true })).model.free();
    }
  } catch (error) {
    if (!(error instanceof AdjudgeError)) throw error;
    console.error(`adjudge: ${error.message}`);
    return 1;
  }
  await list(folder, chosen);
  return 0;
}

async function list(
  folder: Folder,
  chosen: { role: string; repository: Repository }[],
): Promise<void> {
  console.log(`Models in ${folder.locate("")}`);
  for (const { role, repository } of chosen) {
    const state = (await findMissing(folder, repository)) ? "not downloaded" : "downloaded";
    const size = megabytes(downloadSize(repository)).padStart(7);
    console.log(`  ${role.padEnd(14)}${state.padEnd(15)}${size}  ${repository.name}`);
  }
}

function misuse(problem: string): number {
  console.error(`adjudge: ${problem}.\n\n${USAGE}`);
  return 2;
}
