import type { ComponentChildren, VNode } from "preact";

export interface Column<Row> {
  title: ComponentChildren;
  cell: (row: Row) => ComponentChildren;
  numeric?: boolean;
}

interface TableProps<Row> {
  label: string;
  columns: Column<Row>[];
  rows: Row[];
  /** Shown in place of a table with no rows. */
  empty?: VNode;
}

/** On a narrow screen it scrolls sideways, by keyboard too. */
export function Table<Row>({ label, columns, rows, empty }: TableProps<Row>): VNode {
  if (rows.length === 0 && empty) return empty;
  const align = ({ numeric }: Column<Row>): string | undefined => (numeric ? "numeric" : undefined);
  return (
    <div class="table" role="region" aria-label={label} tabIndex={0}>
      <table>
        <thead>
          <tr>
            {columns.map((column) => (
              <th scope="col" class={align(column)}>
                {column.title}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row) => (
            <tr>
              {columns.map((column) => (
                <td class={align(column)}>{column.cell(row)}</td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
