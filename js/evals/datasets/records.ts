// Splits delimited text into records of cells, each with the line that it starts on.
import type * as Csv from "csv-parse/sync";
import { BrokenLine, countLineBreaks, load } from "./source.js";

export interface TextRecord {
  line: number;
  cells: string[];
}

export interface Dialect {
  delimiter: string;
  /** Whether spaces around a delimiter are layout. */
  trim: boolean;
}

const BAD_QUOTE =
  'a cell that opens with a quote must end with one. Write a quote inside it as "", and put the whole cell in quotes';

/** Stops the parser, whose own limit would count blank records too. */
const ENOUGH = new Error("enough records");

/** Leaves out blank records. `text` starts at `firstLine` of its file. */
export function readRecords(
  text: string,
  firstLine: number,
  dialect: Dialect,
  limit = Infinity,
): TextRecord[] {
  const { parse, CsvError } = load<typeof Csv>("csv-parse/sync");
  const bytes = Buffer.from(text);
  const records: TextRecord[] = [];
  let [line, offset] = [firstLine, 0];
  const onRecord = (cells: string[], { bytes: end }: { bytes: number }): null => {
    const written = bytes.toString("utf8", offset, end);
    // A quote in a cell, as in `5" disk`, is allowed. One left open must not swallow later rows.
    const spansLines = cells.filter((cell) => /[\r\n]/.test(cell));
    if (!spansLines.every((cell) => written.includes(`"${cell.replaceAll('"', '""')}"`))) {
      throw new BrokenLine(line, BAD_QUOTE);
    }
    if (cells.some((cell) => cell.trim())) records.push({ line, cells });
    // The parser's own count takes a quoted CRLF for two lines.
    line += countLineBreaks(written);
    offset = end;
    if (records.length === limit) throw ENOUGH;
    return null;
  };
  try {
    parse(bytes, {
      ...dialect,
      record_delimiter: ["\r\n", "\n", "\r"],
      relax_column_count: true,
      relax_quotes: true,
      on_record: onRecord,
    });
  } catch (error) {
    if (error instanceof CsvError) throw new BrokenLine(line, BAD_QUOTE);
    if (error !== ENOUGH) throw error;
  }
  return records;
}
