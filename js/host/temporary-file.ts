// A file in the temporary folder, through which this user's processes tell each other things.
import { fileSystem } from "./files.js";
import { clock } from "./natives.js";
import { hasEnded } from "./runner-process.js";

/** A process in another container may look as if it had ended, so its file must be idle too. */
const AFTER_RUN_MS = 600_000;
const LONGEST_MS = 7 * 86_400_000;

const prefix = (): string => `adjudge-${process.getuid?.() ?? ""}-`;
const folder = (): string => process.getBuiltinModule("node:os").tmpdir();

/** Throws where there is no file system. */
export function temporaryPath(name: string): string {
  fileSystem();
  return `${folder()}/${prefix()}${encodeURIComponent(name)}`;
}

/** A worker cannot tell that it is its run's last, so a later run removes the file. */
export function removeLeftovers(): void {
  const fs = fileSystem();
  try {
    for (const name of fs.readdirSync(folder()).filter((it) => it.startsWith(prefix()))) {
      const path = `${folder()}/${name}`;
      const stats = fs.lstatSync(path, { throwIfNoEntry: false });
      if (!stats?.isFile() || !isOwn(stats)) continue;
      const idleMs = clock.sinceEpoch() - stats.mtimeMs;
      if (idleMs > (hasEnded(name) ? AFTER_RUN_MS : LONGEST_MS)) fs.rmSync(path, { force: true });
    }
  } catch {
    // The folder may be closed to listing, and the files are small.
  }
}

const isOwn = ({ uid }: { uid: number }): boolean => uid === (process.geteuid?.() ?? uid);

/** Anyone may write to the temporary folder, so a link or another user's file is refused. */
export function withOwnFile<T>(
  path: string,
  flags: number,
  use: (file: number, size: number) => T,
): T {
  const fs = fileSystem();
  const file = fs.openSync(path, flags | fs.constants.O_NOFOLLOW, 0o600);
  try {
    const stats = fs.fstatSync(file);
    if (!isOwn(stats)) throw new Error(`${path} is another user's`);
    return use(file, stats.size);
  } finally {
    fs.closeSync(file);
  }
}
