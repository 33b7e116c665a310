// Reads a labelled file into calls of one matcher.
import { AdjudgeError, describeError, rethrow, toError } from "../../../host/error.js";
import type { Matcher } from "../../../assert/matcher.js";
import { redactTexts } from "../../../assert/redact.js";
import { toText } from "../../../assert/values.js";
import {
  type DatasetOptions,
  type LocatedRow,
  readDataset,
} from "../../../evals/datasets/index.js";
import {
  type ColumnChoices,
  type Columns,
  type Signature,
  runCore,
} from "../../../host/wasm/run.js";
import { mapMatchers, type MatcherName } from "../../../assert/table.js";

export interface Example {
  line: number;
  /** Whether the output should pass. */
  label: boolean;
  /** As the file has it, so that a transcript is read as a test would read it. */
  output: unknown;
  args: unknown[];
  row: Record<string, unknown>;
}

export interface Examples {
  name: string;
  matcher: Matcher;
  examples: Example[];
}

/** A plan takes the output, the arguments and the options. Its check names the arguments. */
function signature(name: string, { plan }: Matcher): Signature {
  const probes = Array.from({ length: plan.length - 2 }, (_, at) => `probe ${at}`);
  let fields: [string, unknown][] = [];
  try {
    fields = Object.entries(plan("", ...(probes as never[])).check);
  } catch {
    // Its arguments are not text, so the user names their columns.
  }
  const fieldOf = (probe: string): string | undefined =>
    fields.find(([, value]) => [value].flat().includes(probe))?.[0];
  return { name, arguments: probes.map(fieldOf) };
}

function chooseColumns(header: string[], choices: ColumnChoices): Columns {
  try {
    // In a file with no header, these are the first row's cells.
    const names = redactTexts(header);
    return runCore().chooseColumns(names, Object.values(mapMatchers(signature)), choices);
  } catch (thrown) {
    rethrow(thrown);
  }
}

/** The reader's errors name its options, which are flags here. */
function readRows(file: string, layout: DatasetOptions | undefined): LocatedRow[] {
  try {
    return readDataset(file, layout);
  } catch (error) {
    const problem = describeError(error)
      .replace(/`headerLine:?([^`]*)`/g, "--header-line$1")
      .replace(/`(delimiter|sheet|encoding):?([^`]*)`/g, "--$1$2")
      .replace("`input` and `expected`", "output and label")
      .replace(", or give `format`", "");
    throw new AdjudgeError("invalid_argument", problem);
  }
}

/** Every row is checked here, before any is paid for. */
export function readExamples(
  file: string,
  choices: ColumnChoices = {},
  layout?: DatasetOptions,
): Examples {
  const rows = readRows(file, layout);
  const header = [...new Set(rows.flatMap(({ row }) => Object.keys(row)))];
  const columns = chooseColumns(header, choices);
  const examples = rows.map(({ line, row }): Example => {
    const cell = (column: number, role: string, mayBeBlank = false): unknown => {
      const value = row[header[column] ?? ""];
      const isBlank = !mayBeBlank && typeof value === "string" && value.trim() === "";
      if (value !== undefined && value !== null && !isBlank) return value;
      throw new Error(`the ${role} is missing. Fill it in, or delete the row.`);
    };
    try {
      const [label = ""] = redactTexts([toText(cell(columns.label, "label"), "label")]);
      return {
        line,
        row,
        label: runCore().readLabel(label),
        output: cell(columns.output, "output", true),
        args: columns.arguments.map((column) => cell(column, `argument of ${columns.matcher}`)),
      };
    } catch (thrown) {
      const problem = describeError(toError(thrown));
      throw new AdjudgeError("invalid_argument", `${file}:${line}: ${problem}`);
    }
  });
  const matcher = mapMatchers((_, each) => each)[columns.matcher as MatcherName];
  return { name: columns.matcher, matcher, examples };
}
