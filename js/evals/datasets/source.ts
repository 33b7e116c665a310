// What the dataset readers share. Node's modules and the parsers are loaded only when a file is
// read, so that importing the matchers stays quick and works in a browser.
import { AdjudgeError } from "../../host/error.js";

export type { DatasetOptions } from "../../host/wasm/run.js";

export interface LocatedRow {
  /** Where the row starts, counted from 1. */
  line: number;
  row: Record<string, unknown>;
}

/** A fault at a line of the file. */
export class BrokenLine extends Error {
  constructor(
    readonly line: number,
    problem: string,
  ) {
    super(problem);
  }
}

export const LINE_BREAK = /\r\n|\r|\n/g;

export function countLineBreaks(text: string): number {
  return text.match(LINE_BREAK)?.length ?? 0;
}

function requirer(): NodeJS.Require {
  const modules = globalThis.process?.getBuiltinModule?.("node:module");
  if (!modules) {
    const problem = "loadDataset reads files, which a browser cannot. Import a JSON file instead.";
    throw new AdjudgeError("invalid_argument", problem);
  }
  return modules.createRequire(import.meta.url);
}

/** A module of Node's, or a parser, synchronously. */
export function load<Module>(name: string): Module {
  return requirer()(name) as Module;
}

/** The path of a file of this package. */
export function ownFile(name: string): string {
  return requirer()
    .resolve("adjudge/package.json")
    .replace(/package\.json$/, name);
}
