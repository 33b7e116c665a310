// The text of the user's modules, in Node and Deno.
import { readFile } from "./files.js";

const RELATIVE_IMPORT = /\b(?:from|import|require)[ (]*["'](\.\.?\/[^"'\n]*)["']/g;
const ENDINGS = ["", ".ts", ".js", ".tsx", ".jsx", "/index.ts", "/index.js"];

function sourceOf(file: string): string | undefined {
  try {
    return /\.[cm]?[jt]sx?$/.test(file) ? readFile(file) : undefined;
  } catch {
    // A module need not be a file.
    return undefined;
  }
}

/** Reads `files`, which are paths or URLs, and all that they import by a relative path. */
export function readSources(files: string[]): Map<string, string> {
  const paths = process.getBuiltinModule("node:path");
  const { fileURLToPath } = process.getBuiltinModule("node:url");
  const queue = new Set(
    files.map((file) => (/^file:\/{3}/.test(file) ? fileURLToPath(file) : file)),
  );
  const sources = new Map<string, string>();
  for (const file of queue) {
    const source = sourceOf(file);
    if (!source) continue;
    sources.set(file, source);
    for (const [, specifier = ""] of source.matchAll(RELATIVE_IMPORT)) {
      const path = paths.resolve(file, "..", specifier);
      for (const ending of ENDINGS) queue.add(path + ending);
      queue.add(path.replace(/js(x?)$/, "ts$1"));
    }
  }
  return sources;
}
