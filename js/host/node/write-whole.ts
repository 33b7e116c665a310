import { rename, rm, writeFile } from "node:fs/promises";

type Piece = string | Uint8Array;

/** What the name of an unfinished file starts with. */
export function partPrefix(path: string): string {
  return `${path}.part-`;
}

export function newPart(path: string): string {
  // Those who only read should not pay to import it.
  return partPrefix(path) + process.getBuiltinModule("node:crypto").randomUUID();
}

/** Streams a large file into place. Readers see all of it or none, even if `pieces` throws. */
export async function writeWhole(
  path: string,
  pieces: Iterable<Piece> | AsyncIterable<Piece>,
): Promise<void> {
  const part = newPart(path);
  try {
    await writeFile(part, pieces);
    await rename(part, path);
  } finally {
    await rm(part, { force: true });
  }
}
