// Finds the user's own lines in a stack. In a browser there are no files, and so no frames.
import { usersPlaces } from "../host/stack.js";
import type { Frame, Problem } from "../host/wasm/run.js";

const MAX_FRAMES = 10;
/** A longer line is left out, since a cut could halve a private value. */
const MAX_SOURCE = 300;
const PLACE = /^(.+\.(?:[cm]?[jt]sx?|vue|svelte))(?:\?[^:]*)?:(\d{1,9}):(\d{1,9})$/;

/** Failures tend to come from one file after another. */
let latest: { key: string; lines: string[] } | undefined;

function relativeTo(root: string, file: string): string {
  const path = process.getBuiltinModule("node:path");
  return path.isAbsolute(file) ? path.relative(root, file).replaceAll(path.sep, "/") : file;
}

function frameAt(place: string, withSource: boolean, root?: string): Frame | undefined {
  const [, address, line, column] = PLACE.exec(place) ?? [];
  if (!address) return undefined;
  try {
    const fs = process.getBuiltinModule("node:fs");
    const { fileURLToPath } = process.getBuiltinModule("node:url");
    const path = address.startsWith("file:") ? fileURLToPath(address) : address;
    const key = `${fs.statSync(path).mtimeMs} ${path}`;
    if (withSource && latest?.key !== key) {
      latest = { key, lines: fs.readFileSync(path, "utf8").split("\n") };
    }
    const source = withSource && latest?.lines[Number(line) - 1]?.trim();
    return {
      file: root ? relativeTo(root, path) : path,
      line: Number(line),
      column: Number(column),
      ...(source && source.length <= MAX_SOURCE && { source }),
    };
  } catch {
    return undefined;
  }
}

export function framesOf(stack: string, root?: string): Frame[] {
  const frames: Frame[] = [];
  for (const place of usersPlaces(stack).slice(0, MAX_FRAMES)) {
    const frame = frameAt(place, frames.length === 0, root);
    if (frame) frames.push(frame);
  }
  return frames;
}

/** For a problem from a worker that does not know the run's root. */
export function placedIn(root: string, problem: Problem): Problem {
  const { stack, cause } = problem;
  return {
    ...problem,
    ...(stack && { stack: stack.map((it) => ({ ...it, file: relativeTo(root, it.file) })) }),
    ...(cause && { cause: placedIn(root, cause) }),
  };
}
