// Lets `Input` and `INPUT` be read as `input`, and still as they were written.
import type { LocatedRow } from "./source.js";

type Row = LocatedRow["row"];
/** What a row lists a field as, and the other name that it answers to. */
type Names = [listed: string, other?: string];

/** A header with one of these in another case has been restyled as a whole. */
const TELLING = ["input", "expected", "output"];

/** `Expected Answer` and `SKU`, but not `userId`. */
const isRestyled = (name: string): boolean =>
  name !== name.toLowerCase() && !/\p{Ll}\p{Lu}/u.test(name);

function spellings(written: string[]): Names[] | undefined {
  const lower = written.map((name) => name.toLowerCase());
  const counts = new Map<string, number>();
  for (const name of lower) counts.set(name, (counts.get(name) ?? 0) + 1);
  const folds = written.map((name) => isRestyled(name) && counts.get(name.toLowerCase()) === 1);
  if (!folds.includes(true)) return undefined;
  const isWhole = lower.some((name, at) => folds[at] && TELLING.includes(name));
  return written.map((name, at): Names => {
    if (!folds[at]) return [name];
    return isWhole ? [name.toLowerCase(), name] : [name, name.toLowerCase()];
  });
}

function respelt(row: Row, names: Names[]): Row {
  const values = Object.values(row);
  const result = Object.fromEntries(names.map(([listed], at) => [listed, values[at]]));
  for (const [at, [, other]] of names.entries()) {
    if (other)
      Object.defineProperty(result, other, {
        value: values[at],
        writable: true,
        configurable: true,
      });
  }
  return result;
}

export function inAnyCase(rows: LocatedRow[]): LocatedRow[] {
  let written: string[] = [];
  let names: Names[] | undefined;
  return rows.map((located) => {
    const own = Object.keys(located.row);
    const isSame = own.length === written.length && own.every((name, at) => name === written[at]);
    if (!isSame) [written, names] = [own, spellings(own)];
    return names ? { line: located.line, row: respelt(located.row, names) } : located;
  });
}
