// Small files, read and written synchronously.
import type * as Fs from "node:fs";

/** Asked for on use, so that importing adjudge works where there are no files. */
export function fileSystem(): typeof Fs {
  const fs = globalThis.process?.getBuiltinModule?.("node:fs");
  if (!fs) throw new Error("this runtime has no file system");
  return fs;
}

export function readFile(path: string): string | undefined {
  const fs = fileSystem();
  return fs.statSync(path, { throwIfNoEntry: false }) && fs.readFileSync(path, "utf8");
}

/** Atomic: a reader, or a run that follows a killed one, sees the whole file or none of it. */
export function writeFile(path: string, text: string): void {
  const fs = fileSystem();
  fs.mkdirSync(process.getBuiltinModule("node:path").dirname(path), { recursive: true });
  const part = `${path}.${crypto.randomUUID()}.part`;
  try {
    fs.writeFileSync(part, text);
    fs.renameSync(part, path);
  } finally {
    fs.rmSync(part, { force: true });
  }
}
