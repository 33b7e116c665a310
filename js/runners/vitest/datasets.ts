// `loadDataset` in Vitest, where watch mode should rerun the test files that read a dataset.
import { type DatasetOptions, readDataset } from "../../evals/datasets/index.js";
import { rerunOnChange } from "./internals.js";

/**
 * The rows of a CSV, TSV, .xlsx, JSONL, JSON or YAML file. A relative path starts at the working
 * directory. A table's cells are always strings. A broken row is an error that gives its line.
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
  return readDataset(file, options, rerunOnChange).map(({ row }) => row as Row);
}
