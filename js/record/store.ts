// The folder of run records. crates/run names the files, and chooses which to read and delete.

import * as fs from "node:fs";
import { join } from "node:path";
import { AdjudgeError, describeError, rethrow } from "../host/error.js";
import { writeFile } from "../host/files.js";
import { type RunParts, type RunRecord, runCore } from "../host/wasm/run.js";

export const RUNS_DIR = ".adjudge/runs";

/** Writes `record` into `folder`, deletes the records past `keep`, and gives the file's path. */
export function saveRecord(record: RunRecord, folder: string, keep?: number): string {
  fs.mkdirSync(folder, { recursive: true });
  const name = record.fileName();
  // A folder with other files in it is the user's, and they may well be tracked.
  const isOurs = (each: string): boolean => runCore().latestRecords([each]).length > 0;
  if (fs.readdirSync(folder).every(isOurs)) fs.writeFileSync(join(folder, ".gitignore"), "*\n");

  writeFile(join(folder, name), record.bytes());
  for (const old of runCore().expiredRecords(fs.readdirSync(folder), name, keep)) {
    fs.rmSync(join(folder, old), { force: true });
  }
  return join(folder, name);
}

function reading<T>(path: string, read: (path: string) => T): T {
  try {
    return read(path);
  } catch (error) {
    const problem = `Cannot read run records from ${path}: ${describeError(error)}.`;
    throw new AdjudgeError("invalid_argument", `${problem} adjudge's reporter writes them.`);
  }
}

function addAll(parts: RunParts, path: string): void {
  const add = (file: string): void =>
    parts.add(
      file,
      reading(file, (it) => fs.readFileSync(it)),
    );
  const names = reading(path, (it) => fs.statSync(it).isDirectory() && fs.readdirSync(it));
  if (!names) return add(path);
  const latest = reading(path, () => {
    const found = runCore().latestRecords(names);
    if (found.length === 0) throw new Error("the folder holds none");
    return found;
  });
  for (const name of latest) add(join(path, name));
  parts.dropEarlierRuns(latest.length, names);
}

/** One run, with its shards merged. A folder stands for its latest run. Free the result. */
export function openRecord(paths: string[] = [RUNS_DIR]): RunRecord {
  const parts = new (runCore().RunParts)();
  try {
    for (const path of paths) addAll(parts, path);
    return parts.merge();
  } catch (thrown) {
    rethrow(thrown);
  } finally {
    parts.free();
  }
}
