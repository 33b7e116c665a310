// Calls crates/dataset. Its module is a file of the package, read when a dataset first needs it.
import type * as Fs from "node:fs";
import type * as Zlib from "node:zlib";
import * as exports from "../../../wasm/dataset.js";
import { inlined } from "../../host/wasm/inlined.js";
import type { TextRecord } from "./records.js";
import { BrokenLine, load, type LocatedRow, ownFile } from "./source.js";

const datasets = inlined(exports, () => {
  const path = ownFile("pkg/wasm/dataset.wasm.br");
  return load<typeof Zlib>("node:zlib").brotliDecompressSync(
    load<typeof Fs>("node:fs").readFileSync(path),
  );
});

function call(work: (module: typeof exports) => string): string {
  const module = datasets();
  try {
    return work(module);
  } catch (thrown) {
    if (typeof thrown !== "string")
      throw new Error("it is too large, or damaged", { cause: thrown });
    const { line, problem } = JSON.parse(thrown) as { line: number | null; problem: string };
    throw line ? new BrokenLine(line, problem) : new Error(problem);
  } finally {
    // That frees the memory that a large file took, and mends what a trap has left.
    module.__wbg_reset_state();
  }
}

export function decode(bytes: Uint8Array, encoding: string | undefined): string {
  return call((module) => module.decode(bytes, encoding));
}

export function readSheet(bytes: Uint8Array, sheet: string | undefined): TextRecord[] {
  return JSON.parse(call((module) => module.readSheet(bytes, sheet))) as TextRecord[];
}

export function readYaml(text: string): LocatedRow[] {
  return JSON.parse(call((module) => module.readYaml(text))) as LocatedRow[];
}
