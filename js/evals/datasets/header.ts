// Tells a table's header from a title above it, and from a first row of data. In doubt it asks for
// `headerLine`, since a wrong guess would lose a row without a word.
import type { TextRecord } from "./records.js";
import { BrokenLine } from "./source.js";

/** How many records are looked at. */
export const SAMPLE = 20;
const TITLE_RECORDS = 8;
const USUAL =
  /^(id|name|input|output|expected|question|answer|prompt|response|context|reference|text|label|query|message|reply|category|description)s?$/i;
const IDENTIFIER = /^[a-z_]\w*$/;
/** These make a phrase something said, as in `Summarize this text`, and no column's name. */
const SPOKEN = /\s(an?|the|this|that|my|your|me|is)\s/i;

const filled = ({ cells }: TextRecord): string[] => cells.filter((cell) => cell.trim());
const usualIn = (record: TextRecord): number =>
  filled(record).filter((cell) => USUAL.test(cell.trim())).length;
const wordsOf = (cell: string): string[] => cell.trim().split(/\s+/);
const isPhrase = (cell: string): boolean =>
  /\p{L}/u.test(cell) && !/[\n@。？！]|[.?!]\s*$|:\/\//.test(cell);
/** Under a wrong delimiter, one cell holds several. */
const isSingle = (cell: string): boolean => !/[,;\t]/.test(cell);
const isName = (cell: string): boolean => isPhrase(cell) && wordsOf(cell).length <= 2;

/** Such as `expected_answer` and `User input`. */
function hasUsualWord(cell: string): boolean {
  const words = cell.trim().split(/[\s_.-]+|(?<=[a-z])(?=[A-Z])/);
  const isShort = words.length <= 3 && !SPOKEN.test(cell);
  return isPhrase(cell) && isShort && words.some((word) => USUAL.test(word));
}

/** Whether `record` is the header, and all that is above it in `top` a title. */
function isUnderTitle(record: TextRecord, at: number, top: TextRecord[]): boolean {
  const [above, names] = [top.slice(0, at), filled(record)];
  const [first] = above;
  if (!first) return false;
  const widest = Math.max(...above.map((each) => filled(each).length));
  if (usualIn(record) > 1) return widest < names.length;
  if (widest > 1 || above.some(usualIn)) return false;

  // The first line could also be the header of a single column, and the others its rows.
  const title = filled(first).join().trim();
  const [isApart, hasWords] = [record.line > first.line + at, title.includes(" ")];
  if (names.length === 1) {
    return at === 1 && usualIn(record) > 0 && (isApart || (hasWords && isSingle(title)));
  }
  const isTable = top.slice(at + 1).every(({ cells }) => cells.length >= names.length);
  const areNames = names.every((name) => isSingle(name) && (isName(name) || hasUsualWord(name)));
  if (!isTable || !areNames || at === top.length - 1 || names[1]?.startsWith(" ")) return false;
  const standsOut = (isApart || first.cells.length > 1) && !IDENTIFIER.test(title);
  return hasWords || standsOut || names.some(hasUsualWord);
}

/** Whether `record` could be the header as well as `first` could. */
function rivals(first: TextRecord, record: TextRecord, isNext: boolean): boolean {
  if (usualIn(first) > 0) {
    return isNext && usualIn(record) > 1 && record.cells.join() !== first.cells.join();
  }
  const isOnlyName = isNext && first.cells.length === 1 && record.cells.length === 1;
  return usualIn(record) > (isOnlyName ? 0 : 1);
}

/** The header's line, if a title is above it. Each of `readings` is the table under one delimiter. */
export function lineUnderTitle(readings: TextRecord[][]): number | undefined {
  const tops = readings.map((records) => records.slice(0, TITLE_RECORDS));
  const opensWithNames = tops.some(
    ([first]) => first && usualIn(first) > 0 && filled(first).length > 1,
  );
  const lines = opensWithNames ? [] : tops.flatMap((top) => top.find(isUnderTitle)?.line ?? []);
  if (lines.length > 0) return Math.min(...lines);
  // A title with a delimiter in it can have as many cells as the table, and pass for its header.
  for (const [first, ...later] of tops) {
    const header = first && later.find((record, at) => rivals(first, record, at === 0));
    if (!header) continue;
    const problem = `this looks like a title, with the column names on line ${header.line}`;
    const fix = `Give \`headerLine: ${header.line}\`, or \`headerLine: ${first.line}\` if it is the header`;
    throw new BrokenLine(first.line, `${problem}. ${fix}`);
  }
  return undefined;
}

const MARKS = [/^\p{Lu}/u, /\p{Ll}/u, /_|\p{Ll}\p{Lu}/u];
const shapeOf = (cell: string): string =>
  isName(cell) ? MARKS.map((mark) => mark.test(cell)).join() : "no name";

function looksLikeData(header: TextRecord, records: TextRecord[]): boolean {
  const names = filled(header).map((name) => name.trim());
  if (names.every((name) => hasUsualWord(name) || /^[a-z]$/.test(name))) return false;
  const rows = records.slice(0, SAMPLE).filter(({ cells }) => cells.join() !== header.cells.join());
  const columns = header.cells.flatMap((name, at) => {
    const below = rows.map(({ cells }) => cells[at]?.trim() ?? "").filter(Boolean);
    return name.trim() && below.length > 0 ? [{ name: name.trim(), below }] : [];
  });
  if (columns.some(({ name, below }) => name.length > 1 && below.includes(name))) return true;
  if (names.every((name) => IDENTIFIER.test(name))) return false;
  // `Peru,Lima` above `Chile,Santiago`: no cell stands out from its column.
  const blendsIn =
    columns.length > 0 &&
    columns.every(({ name, below }) => below.some((cell) => shapeOf(cell) === shapeOf(name)));
  const areNames = names.every((name) => isName(name) || hasUsualWord(name));
  return names.some(hasUsualWord) ? blendsIn && !areNames : blendsIn || !areNames;
}

export function requireHeader(header: TextRecord, records: TextRecord[]): void {
  if (!looksLikeData(header, records)) return;
  throw new BrokenLine(
    header.line,
    "this looks like a row of data, and the file may have no header. Put column names such as " +
      `\`input\` and \`expected\` above it, or give \`headerLine: ${header.line}\` if it is the header`,
  );
}
