import { parseArgs } from "node:util";
import { AdjudgeError, rethrow } from "../../host/error.js";
import { openRecord } from "../../record/store.js";
import { type RunRecord, runCore } from "../../host/wasm/run.js";

const FORMATS = ["text", "markdown", "json"] as const;

const USAGE = `Usage: adjudge compare BASE HEAD [OPTIONS]

Compares two runs case by case. Each is a run record, or a folder, which stands for its latest run.

  --format FORMAT          ${FORMATS.join(", ")}. Default: text
  --by NAME                Also compares within each value of a column or of \`metadata\`
  --fail-on KEY            One new failure of KEY is a regression; may be repeated
  --fail-on any            Any new failure is a regression
  --lower-is-better KEY    For a key whose feedback does not say so; may be repeated
  --ignore KEY             Leaves a key out; may be repeated

Exits with 1 if a key or slice got worse beyond noise, a safety check newly fails, or --fail-on
applies.
Exits with 2 if the runs could not be compared.`;

export function compare(args: string[]): Promise<number> {
  const { values, positionals } = parseArgs({
    args,
    allowPositionals: true,
    options: {
      format: { type: "string", default: "text" },
      by: { type: "string" },
      "fail-on": { type: "string", multiple: true, default: [] },
      "lower-is-better": { type: "string", multiple: true, default: [] },
      ignore: { type: "string", multiple: true, default: [] },
      help: { type: "boolean", short: "h" },
    },
  });
  if (values.help) {
    console.log(USAGE);
    return Promise.resolve(0);
  }
  const format = FORMATS.find((name) => name === values.format);
  const [basePath, headPath, extra] = positionals;
  if (!format || basePath === undefined || headPath === undefined || extra !== undefined) {
    const problem = format ? "Name two runs. Put shards in a folder." : "There is no such format.";
    throw new AdjudgeError("invalid_argument", `${problem}\n\n${USAGE}`);
  }
  const { "fail-on": failOn, "lower-is-better": lowerIsBetter, ignore, by } = values;
  const options = { failOn, lowerIsBetter, ignore, by };
  let base: RunRecord | undefined, head: RunRecord | undefined;
  try {
    base = openRecord([basePath]);
    head = openRecord([headPath]);
    const { text, exitCode } = runCore().reportComparison(base, head, options, format);
    console.log(text);
    return Promise.resolve(exitCode);
  } catch (thrown) {
    return rethrow(thrown);
  } finally {
    base?.free();
    head?.free();
  }
}
