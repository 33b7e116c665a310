// Small files, read and written synchronously.
import type * as Fs from "node:fs";
import { requirePermission } from "./deno.js";

/** Asked for on use, so that importing adjudge works where there are no files. */
export function fileSystem(): typeof Fs {
  const fs = globalThis.process?.getBuiltinModule?.("node:fs");
  if (!fs) throw new Error("this runtime has no file system");
  return fs;
}

export function readFile(path: string): string | undefined {
  requirePermission("read", [path], "read there");
  try {
    return fileSystem().readFileSync(path, "utf8");
  } catch (error) {
    const { code } = error as { code?: string };
    if (code === "ENOENT" || code === "ENOTDIR") return undefined;
    throw error;
  }
}

/** Atomic: a reader, or a run that follows a killed one, sees the whole file or none of it. */
export function writeFile(path: string, text: string | Uint8Array): void {
  const fs = fileSystem();
  const folder = process.getBuiltinModule("node:path").dirname(path);
  requirePermission("write", [folder], "write there");
  fs.mkdirSync(folder, { recursive: true });
  const part = `${path}.${crypto.randomUUID()}.part`;
  try {
    fs.writeFileSync(part, text);
    fs.renameSync(part, path);
  } catch (error) {
    fs.rmSync(part, { force: true });
    throw error;
  }
}

export function writtenMs(path: string): number | undefined {
  requirePermission("read", [path], "read there");
  return fileSystem().statSync(path, { throwIfNoEntry: false })?.mtimeMs;
}

export function removeFile(path: string): void {
  requirePermission("write", [path], "write there");
  fileSystem().rmSync(path, { force: true });
}

export function listFiles(folder: string): string[] {
  requirePermission("read", [folder], "read there");
  return fileSystem().readdirSync(folder);
}

export function keepNewest(folder: string, count: number): void {
  const names = listFiles(folder);
  if (names.length <= count) return;
  const newestFirst = names
    .map((name) => `${folder}/${name}`)
    .map((path) => ({ path, at: writtenMs(path) ?? 0 }))
    .sort((a, b) => b.at - a.at);
  // With room to spare, so that a full folder is not sorted at every write.
  const kept = count - (count >> 3);
  for (const { path } of newestFirst.slice(kept)) fileSystem().rmSync(path, { force: true });
}
