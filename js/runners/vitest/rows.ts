// Follows the rows of `each` and `for` to the tests and suites that Vitest declares for them.
import type { RunnerTask, RunnerTestCase } from "vitest";
import { shared } from "../../host/shared.js";
import { fingerprint, tieBreaker } from "../../record/fingerprint.js";
import type { Row } from "../../record/ids.js";
import { attachRows, isVariant } from "./internals.js";

type AnyFunction = (this: unknown, ...args: unknown[]) => unknown;
export type Table = (this: unknown, rows: unknown, ...values: unknown[]) => AnyFunction;

export interface TableRow {
  value: unknown;
  /** The title as written, with its placeholders. */
  template: string;
  /** Whether it is from a table written as a template literal. */
  isLiteral?: boolean;
  /** Whether any row of its table has an `input`. */
  amongEvals?: boolean;
}

/** While `each` or `for` is declaring, the rows that have no test or suite yet. */
let waiting: Iterator<TableRow, undefined> | undefined;

export const nextRow = (): TableRow | undefined => waiting?.next().value;

function literalRows(strings: unknown[], cells: unknown[]): object[] {
  const [header = ""] = strings.join("").trim().replaceAll(" ", "").split("\n");
  const names = header.split("|");
  return Array.from({ length: Math.floor(cells.length / names.length) }, (_, row) =>
    Object.fromEntries(names.map((name, column) => [name, cells[row * names.length + column]])),
  );
}

export function tellingRows(table: Table): Table {
  return function (this: unknown, cases, ...cells) {
    const declareAll = table.call(this, cases, ...cells);
    if (!Array.isArray(cases)) return declareAll;
    const isLiteral = cells.length > 0;
    return (name, second, third, timeout) => {
      const template = typeof name === "function" ? name.name : String(name);
      // Vitest's `forEach` passes over holes, and so does `filter`.
      const values = isLiteral ? literalRows(cases, cells) : cases.filter(() => true);
      const amongEvals = !isLiteral && values.some((value: unknown) => "input" in Object(value));
      waiting = values
        .map((value: unknown) => ({ value, template, isLiteral, amongEvals }))
        .values();
      try {
        declareAll(
          name,
          timeout === undefined ? second : { ...(second as object), timeout },
          third,
        );
      } finally {
        waiting = undefined;
      }
    };
  };
}

/** In full, what the template's placeholders take from the row. */
function shownIn({ template, value }: TableRow): unknown[] {
  const items: unknown[] = Array.isArray(value) ? value : [value];
  const at = (root: unknown, path: string): unknown =>
    path
      .split(".")
      .reduce((holder, name) => (Object(holder) as Record<string, unknown>)[name], root);
  const formats = template.replaceAll("%%", "").match(/%[sdifjoOc]/g) ?? [];
  const named = Array.from(template.matchAll(/\$([$\p{ID_Continue}.]+)/gu), ([, path = ""]) => {
    const field = path.replace(/\.+$/, "");
    return at(items[0], field) ?? at(items, field);
  });
  return [...items.slice(0, formats.length), ...named];
}

function describeRow(name: string, row: TableRow): Row {
  const { template, value } = row;
  const isPartial = /%[#$]/.test(template) || (name !== template && name.includes("…"));
  const title = isPartial ? fingerprint([template, shownIn(row)]) : undefined;
  if (typeof value !== "object" || value === null || Object.keys(value).length === 0) {
    return { title, input: fingerprint(value) };
  }
  const { id, input, inputs, expected, ...others } = value as Record<string, unknown>;
  const hasId = (typeof id === "string" && id !== "") || /^(number|bigint)$/.test(typeof id);
  const given = input ?? inputs;
  return {
    title,
    id: hasId ? [fingerprint(template), fingerprint(String(id))] : undefined,
    input: fingerprint(given ?? others),
    rest: tieBreaker([hasId || id, expected, given !== undefined && others]),
  };
}

const suiteRows = shared("vitest.suiteRows", () => new WeakMap<RunnerTask, Row>());

export function markSuite(suite: RunnerTask, row: TableRow): void {
  suiteRows.set(suite, describeRow(suite.name, row));
}

/** At its declaration, so that the reporter knows a skipped test too. */
export function markTest(test: RunnerTestCase, row: TableRow | undefined): void {
  const rows = [row && describeRow(test.name, row)];
  for (let suite = test.suite; suite; suite = suite.suite) {
    if (!isVariant(suite)) rows.unshift(suiteRows.get(suite));
  }
  if (rows.some(Boolean)) attachRows(test, rows);
}
