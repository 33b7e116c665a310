import type * as Fs from "node:fs";
import type * as Path from "node:path";
import type * as Url from "node:url";
import { AdjudgeError, describeError, rethrow } from "../../host/error.js";
import { toData } from "../../assert/values.js";
import { runCore } from "../../host/wasm/run.js";
import { readJson, readJsonLines } from "./json.js";
import { inAnyCase } from "./letter-case.js";
import { decode, readSheet, readYaml } from "./module.js";
import { BrokenLine, type DatasetOptions, load, type LocatedRow } from "./source.js";
import { readCells, readTable } from "./table.js";

export type { DatasetOptions, LocatedRow };

const MAX_MEGABYTES = 200;

const READERS = {
  csv: readTable,
  tsv: readTable,
  jsonl: readJsonLines,
  json: readJson,
  yaml: readYaml,
};
const FORMATS = new Map<string, DatasetOptions["format"]>([
  ["csv", "csv"],
  ["tsv", "tsv"],
  ["txt", "tsv"],
  ["xlsx", "xlsx"],
  ["xlsm", "xlsx"],
  ["jsonl", "jsonl"],
  ["ndjson", "jsonl"],
  ["json", "json"],
  ["jsonc", "json"],
  ["yaml", "yaml"],
  ["yml", "yaml"],
]);

function readBytes(path: string): Buffer {
  const fs = load<typeof Fs>("node:fs");
  if (fs.statSync(path).size > MAX_MEGABYTES * 1e6) {
    throw new Error(`it is over the limit of ${MAX_MEGABYTES} MB. Split it`);
  }
  return fs.readFileSync(path);
}

function toText(bytes: Buffer, encoding: string | undefined): string {
  if (encoding !== undefined) return decode(bytes, encoding);
  if (bytes[0] !== 0xff && bytes[0] !== 0xfe && bytes.subarray(0, 10).includes(0)) {
    throw new Error(
      'it is not text. Name a workbook .xlsx, and for UTF-16 with no byte order mark give `encoding: "utf-16le"`',
    );
  }
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    return decode(bytes, undefined);
  }
}

function readRows(path: string, options: DatasetOptions): LocatedRow[] {
  const format = options.format ?? FORMATS.get(path.toLowerCase().split(".").at(-1) ?? "");
  if (!format) {
    throw new Error(
      "its name must end in .csv, .tsv, .txt, .xlsx, .jsonl, .json or .yaml. Save it as one of those, or give `format`",
    );
  }
  const bytes = readBytes(path);
  if (format === "xlsx") return readCells(readSheet(bytes, options.sheet), options);
  if (options.sheet !== undefined) throw new Error("only a workbook has sheets. Leave out `sheet`");
  const text = toText(bytes, options.encoding);
  if (text.startsWith("```"))
    throw new BrokenLine(1, "this is a Markdown code fence. Delete it and the closing one");
  return READERS[format](text, { ...options, format });
}

function checkOptions(options: DatasetOptions): void {
  try {
    runCore().validateDatasetOptions(toData(options));
  } catch (thrown) {
    rethrow(thrown);
  }
}

/** A dataset's rows, each with its line. `onRead` is told its absolute path, even if it is broken. */
export function readDataset(
  file: string | URL,
  options?: DatasetOptions,
  onRead?: (path: string) => void,
): LocatedRow[] {
  const { fileURLToPath } = load<typeof Url>("node:url");
  if (options !== undefined) checkOptions(options);
  let path = String(file);
  try {
    if (path.startsWith("file:")) path = fileURLToPath(path);
    onRead?.(load<typeof Path>("node:path").resolve(path));
    const rows = inAnyCase(readRows(path, options ?? {}));
    if (rows.length === 0) throw new Error("it has no rows, so nothing would be checked");
    return rows;
  } catch (error) {
    const isMissing = (error as { code?: string }).code === "ENOENT";
    const problem = isMissing
      ? `there is no such file. A relative path starts at ${process.cwd()}`
      : describeError(error);
    const place = error instanceof BrokenLine ? `${path}:${error.line}` : path;
    throw new AdjudgeError("invalid_argument", `Cannot load ${place}: ${problem}.`);
  }
}
