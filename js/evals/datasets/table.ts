// Reads CSV, TSV and the records of a sheet. Cells stay exact strings, and a layout that could be
// read in two ways is an error that names the option to settle it.
import { lineUnderTitle, requireHeader, SAMPLE } from "./header.js";
import { type Dialect, readRecords, type TextRecord } from "./records.js";
import { BrokenLine, type DatasetOptions, LINE_BREAK, type LocatedRow } from "./source.js";

const DELIMITERS = [",", ";", "\t"];
const TITLE_HINT = "If a title is above the column names, give their line as `headerLine`";
/** Excel's own way to name the delimiter, on the first line. */
const SEPARATOR_LINE = /^"?sep=(.)"?(?:\r\n|\r|\n)/i;

export function readTable(whole: string, options: DatasetOptions): LocatedRow[] {
  const declared = SEPARATOR_LINE.exec(whole)?.[1];
  const [given, isTsv] = [options.delimiter ?? declared, options.format === "tsv"];
  const top = declared ? 2 : 1;
  const read = (delimiter: string): TextRecord[] =>
    sample(fromLine(whole, top), top, { delimiter, trim: false }, SAMPLE);
  const possible = given === undefined ? DELIMITERS : [given];
  const firstLine = options.headerLine ?? lineUnderTitle(possible.map(read)) ?? top;
  const text = fromLine(whole, firstLine);
  const delimiter = given ?? findDelimiter(text, firstLine, isTsv);
  const dialect = { delimiter, trim: isPadded(text, firstLine, delimiter) };
  return toRows(readRecords(text, firstLine, dialect), options);
}

export function readCells(records: TextRecord[], options: DatasetOptions): LocatedRow[] {
  const firstLine = options.headerLine ?? lineUnderTitle([records]) ?? 1;
  return toRows(
    records.filter(({ line }) => line >= firstLine),
    options,
  );
}

function toRows([header, ...records]: TextRecord[], { headerLine }: DatasetOptions): LocatedRow[] {
  if (!header) return [];
  const names = columnNames(header, records);
  const rows = records.map((record, index) => toRow(record, names, header, index === 0));
  if (headerLine === undefined) requireHeader(header, records);
  return rows;
}

function fromLine(text: string, line: number): string {
  let current = 1;
  if (line === current) return text;
  for (const { index, 0: ending } of text.matchAll(LINE_BREAK)) {
    if (++current === line) return text.slice(index + ending.length);
  }
  return "";
}

/** Under a wrong delimiter, right quotes may look broken. */
function sample(text: string, firstLine: number, dialect: Dialect, limit: number): TextRecord[] {
  try {
    return readRecords(text, firstLine, dialect, limit);
  } catch (error) {
    if (error instanceof BrokenLine) return [];
    throw error;
  }
}

/** Spreadsheets save with their locale's delimiter, whatever the file is called. */
function findDelimiter(text: string, firstLine: number, isTsv: boolean): string {
  const readings = DELIMITERS.map((delimiter) => {
    const read = (limit: number): TextRecord[] =>
      sample(text, firstLine, { delimiter, trim: false }, limit);
    const [header] = read(1);
    const widths = read(SAMPLE).map(({ cells }) => cells.length);
    const [width, line] = [header?.cells.length ?? 0, header?.line ?? firstLine];
    return { delimiter, line, width, rowWidths: widths.slice(1) };
  });
  const inHeader = readings.filter(({ width }) => width > 1);
  const isOtherwiseSplit = inHeader.length > 0 && inHeader.every((each) => each.delimiter !== "\t");
  if (isTsv && !isOtherwiseSplit) return "\t";
  const fitting = inHeader.filter(({ width, rowWidths }) => rowWidths.every((n) => n === width));
  const [best, rival] = fitting.length > 0 ? fitting : inHeader;
  if (best && rival) {
    const both = `${JSON.stringify(best.delimiter)} and ${JSON.stringify(rival.delimiter)}`;
    throw new BrokenLine(best.line, `the header has both ${both}. Name one as \`delimiter\``);
  }
  if (best) return best.delimiter;

  // The file has one column, or a title above a table.
  const hidden = readings.find(({ rowWidths }) => {
    const last = rowWidths.at(-1) ?? 0;
    return last > 1 && rowWidths.at(-2) === last;
  });
  if (!hidden) return ",";
  const problem = `the header has one column, but rows below it are split by ${JSON.stringify(hidden.delimiter)}`;
  throw new BrokenLine(
    hidden.line,
    `${problem}. ${TITLE_HINT}. For one column, give \`delimiter: ","\` and quote any cell with a comma`,
  );
}

/** A header such as `input, expected` shows that the file was typed with spaces for layout. */
function isPadded(text: string, firstLine: number, delimiter: string): boolean {
  const [header] = sample(text, firstLine, { delimiter, trim: false }, 1);
  const later = header?.cells.slice(1).filter((cell) => cell !== "") ?? [];
  return later.length > 0 && later.every((cell) => cell.startsWith(" "));
}

/** A column with no name and no cells, as spreadsheets leave them, has `undefined`. */
function columnNames(header: TextRecord, records: TextRecord[]): (string | undefined)[] {
  const seen = new Set<string>();
  return header.cells.map((cell, column) => {
    const name = cell.trim();
    if (name === "") {
      const user = records.find(({ cells }) => cells[column]?.trim());
      if (!user) return undefined;
      // pandas and R write their row numbers first, under no name.
      if (column === 0 && /^\d+$/.test(user.cells[0] ?? "")) return "";
      const problem = `column ${column + 1} has no name, but line ${user.line} has a value in it`;
      throw new BrokenLine(header.line, `${problem}. ${TITLE_HINT}`);
    }
    if (seen.has(name)) {
      throw new BrokenLine(
        header.line,
        `column ${column + 1} has the name of an earlier column. Rename one`,
      );
    }
    seen.add(name);
    return name;
  });
}

function toRow(
  { line, cells }: TextRecord,
  names: (string | undefined)[],
  header: TextRecord,
  isFirst: boolean,
): LocatedRow {
  const isShort = names.slice(cells.length).some((name) => name !== undefined);
  const isLong = cells.slice(names.length).some((cell) => cell.trim());
  if (isShort || isLong) {
    const problem = `the number of cells is ${cells.length} here, and ${names.length} in the header on line ${header.line}`;
    const fix = isShort
      ? "An empty cell still needs its delimiter, and a note or total is not a row"
      : "Put a cell that holds the delimiter in quotes";
    throw new BrokenLine(line, `${problem}. ${fix}${isFirst || isLong ? `. ${TITLE_HINT}` : ""}`);
  }
  if (names.length > 1 && header.cells.every((name, column) => name === cells[column])) {
    throw new BrokenLine(line, "this row repeats the header. Delete it");
  }
  const entries = names.flatMap((name, column) =>
    name === undefined ? [] : [[name, cells[column]] as const],
  );
  return { line, row: Object.fromEntries(entries) };
}
