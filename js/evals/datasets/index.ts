import type * as Fs from "node:fs";
import type * as Url from "node:url";
import { AdjudgeError, describeError, rethrow } from "../../host/error.js";
import { toData } from "../../assert/values.js";
import { runCore } from "../../host/wasm/run.js";
import { readJson, readJsonLines } from "./json.js";
import { BrokenLine, type DatasetOptions, load, type LocatedRow } from "./source.js";
import { readTable } from "./table.js";

export type { DatasetOptions, LocatedRow };

const MAX_MEGABYTES = 200;

const READERS = { csv: readTable, tsv: readTable, jsonl: readJsonLines, json: readJson };
const FORMATS = new Map<string, keyof typeof READERS>([
  ["csv", "csv"],
  ["tsv", "tsv"],
  ["jsonl", "jsonl"],
  ["ndjson", "jsonl"],
  ["json", "json"],
  ["jsonc", "json"],
]);

function readText(path: string): string {
  const fs = load<typeof Fs>("node:fs");
  if (fs.statSync(path).size > MAX_MEGABYTES * 1e6) {
    throw new Error(`it is over the limit of ${MAX_MEGABYTES} MB. Split it`);
  }
  const bytes = fs.readFileSync(path);
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    throw new Error('it is not UTF-8 text. Save it as UTF-8 (in Excel, as "CSV UTF-8")');
  }
}

function checkOptions(options: DatasetOptions): void {
  try {
    runCore().validateDatasetOptions(toData(options));
  } catch (thrown) {
    rethrow(thrown);
  }
}

/** A dataset's rows, each with its line. */
export function readDataset(file: string | URL, options?: DatasetOptions): LocatedRow[] {
  const { fileURLToPath } = load<typeof Url>("node:url");
  if (options !== undefined) checkOptions(options);
  let path = String(file);
  try {
    if (path.startsWith("file:")) path = fileURLToPath(path);
    const format = options?.format ?? FORMATS.get(path.toLowerCase().split(".").at(-1) ?? "");
    if (!format)
      throw new Error(
        "its name must end in .csv, .tsv, .jsonl or .json. Save it as one of those, or give `format`",
      );
    const text = readText(path);
    if (text.startsWith("```"))
      throw new BrokenLine(1, "this is a Markdown code fence. Delete it and the closing one");
    const rows = READERS[format](text, { ...options, format });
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

/**
 * The rows of a CSV, TSV, JSONL or JSON file. A relative path starts at the working directory.
 * CSV and TSV cells are always strings. A broken row is an error that gives its line.
 *
 * @example
 * test.each(loadDataset("evals/capitals.csv"))("$input", async ({ input, expected }) => {
 *   await expect(await ask(input)).toSemanticMatch(expected);
 * });
 */
export function loadDataset<Row = Record<string, string>>(
  file: string | URL,
  options?: DatasetOptions,
): Row[] {
  return readDataset(file, options).map(({ row }) => row as Row);
}
