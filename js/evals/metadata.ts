// What a test says about itself beyond its example: its `metadata`, and its row's other columns.
import { tagOf } from "../assert/values.js";

export type Metadata = Record<string, unknown>;

const OWN_MEANING = new Set(["id", "input", "expected", "evaluators"]);

export const isMetadata = (value: unknown): value is Metadata => tagOf(value) === "Object";

const isLabel = (value: unknown): boolean => /^(string|number|boolean)$/.test(typeof value);

/** A row with no `input` may be any test's fixtures, so only its plain values count. */
export function metadataOfRow(row: unknown): Metadata | undefined {
  if (!isMetadata(row)) return undefined;
  const columns = Object.entries(row).flatMap(([name, value]): [string, unknown][] => {
    if (name === "metadata" && isMetadata(value)) return Object.entries(value);
    if (OWN_MEANING.has(name) || value === undefined) return [];
    const isPlain = Array.isArray(value) ? value.every(isLabel) : isLabel(value);
    return isPlain || "input" in row ? [[name, value]] : [];
  });
  return columns.length > 0 ? Object.fromEntries(columns) : undefined;
}
