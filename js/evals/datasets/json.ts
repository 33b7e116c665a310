// Reads JSON and JSONL. Comments and trailing commas are allowed, as in an editor's settings.
import type * as Jsonc from "jsonc-parser";
import { BrokenLine, countLineBreaks, LINE_BREAK, load, type LocatedRow } from "./source.js";

const MAX_DEPTH = 100;
const BARE_WORD = "Put text in double quotes, and write null for NaN, Infinity or None";

/** The fix for a parser's error code. */
type Hints = { other: string } & Partial<Record<string, string>>;
const JSON_HINTS: Hints = {
  InvalidSymbol: BARE_WORD,
  EndOfFileExpected: "If each line is a row, name the file .jsonl",
  other: "The fault may be just before that place",
};
const JSONL_HINTS: Hints = {
  InvalidSymbol: BARE_WORD,
  other: "Each line must be one whole JSON object",
};

export function readJson(text: string): LocatedRow[] {
  return new Reader().rows(text);
}

export function readJsonLines(text: string): LocatedRow[] {
  const reader = new Reader();
  return text.split(LINE_BREAK).flatMap((each, index) => reader.line(each, index + 1));
}

class Reader {
  readonly #jsonc = load<typeof Jsonc>("jsonc-parser");
  #text = "";
  /** The last place whose line was asked for. Places are asked for in order. */
  #at = { offset: 0, line: 1 };

  rows(text: string): LocatedRow[] {
    let node = this.#parse(text, 1, JSON_HINTS);
    if (!node) return [];
    // Such as { "rows": [...] }. Beside other fields, the array might be part of a single row.
    const only = node.type === "object" && node.children?.length === 1 && node.children[0];
    if (only && only.children?.[1]?.type === "array") node = only.children[1];
    if (node.type === "array") return (node.children ?? []).map((item) => this.#row(item));
    const problem = "the file must be an array of rows, or an object whose only field is one";
    throw new BrokenLine(this.#lineAt(node.offset), problem);
  }

  line(text: string, line: number): LocatedRow[] {
    const node = this.#parse(text, line, JSONL_HINTS);
    return node ? [this.#row(node)] : [];
  }

  #parse(text: string, line: number, hints: Hints): Jsonc.Node | undefined {
    this.#text = text;
    this.#at = { offset: 0, line };
    const errors: Jsonc.ParseError[] = [];
    let tree: Jsonc.Node | undefined;
    try {
      tree = this.#jsonc.parseTree(text, errors, {
        allowTrailingComma: true,
        allowEmptyContent: true,
      });
    } catch {
      // The parser recurses, and reports every other fault in `errors`.
      throw new BrokenLine(line, `a value is nested more than ${MAX_DEPTH} deep`);
    }
    const [error] = errors;
    if (!error) return tree;
    const code = this.#jsonc.printParseErrorCode(error.error);
    const words = code.replace(/(?<=.)[A-Z]/g, " $&").toLowerCase();
    const before = text.slice(0, error.offset);
    const column = error.offset - Math.max(before.lastIndexOf("\n"), before.lastIndexOf("\r"));
    const fix = hints[code] ?? hints.other;
    throw new BrokenLine(
      this.#lineAt(error.offset),
      `invalid JSON at column ${column}: ${words}. ${fix}`,
    );
  }

  #lineAt(offset: number): number {
    const line = this.#at.line + countLineBreaks(this.#text.slice(this.#at.offset, offset));
    this.#at = { offset, line };
    return line;
  }

  #row(node: Jsonc.Node): LocatedRow {
    const line = this.#lineAt(node.offset);
    if (node.type === "object") return { line, row: this.#value(node, 0) as LocatedRow["row"] };
    throw new BrokenLine(
      line,
      `a row must be an object such as {"input": "..."}, and this is of type ${node.type}`,
    );
  }

  #value(node: Jsonc.Node, depth: number): unknown {
    const { type, offset, length, children = [] } = node;
    if (depth > MAX_DEPTH) {
      throw new BrokenLine(this.#lineAt(offset), `a value is nested more than ${MAX_DEPTH} deep`);
    }
    if (type === "array") return children.map((item) => this.#value(item, depth + 1));
    if (type === "number" && !Number.isSafeInteger(node.value)) {
      // As a number, a long id would lose its last digits.
      const written = this.#text.slice(offset, offset + length);
      if (/^-?\d+$/.test(written)) return written;
    }
    if (type !== "object") return node.value;
    const fields = new Map<string, unknown>();
    for (const property of children) {
      const [key, value] = property.children as [Jsonc.Node, Jsonc.Node];
      if (fields.has(key.value as string)) {
        throw new BrokenLine(
          this.#lineAt(key.offset),
          "an object has two fields of one name. Delete or rename one",
        );
      }
      fields.set(key.value as string, this.#value(value, depth + 1));
    }
    return Object.fromEntries(fields);
  }
}
