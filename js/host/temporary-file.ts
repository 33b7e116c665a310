// A file in the temporary folder, through which this user's processes tell each other things.
import { fileSystem } from "./files.js";

/** Throws where there is no file system. */
export function temporaryPath(name: string): string {
  fileSystem();
  const file = `adjudge-${process.getuid?.() ?? ""}-${encodeURIComponent(name)}`;
  return `${process.getBuiltinModule("node:os").tmpdir()}/${file}`;
}

/** Anyone may write to the temporary folder, so a link or another user's file is refused. */
export function withOwnFile<T>(
  path: string,
  flags: number,
  use: (file: number, size: number) => T,
): T {
  const fs = fileSystem();
  const file = fs.openSync(path, flags | fs.constants.O_NOFOLLOW, 0o600);
  try {
    const { uid, size } = fs.fstatSync(file);
    if (uid !== (process.geteuid?.() ?? uid)) throw new Error(`${path} is another user's`);
    return use(file, size);
  } finally {
    fs.closeSync(file);
  }
}
