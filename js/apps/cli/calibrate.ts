import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { parseArgs } from "node:util";
import type { JudgeConfig } from "../../host/wasm/core.js";
import { readExamples } from "./calibration/examples.js";
import { judgeExamples } from "./calibration/judge.js";
import { configure } from "../../assert/config.js";
import { AdjudgeError, describeError } from "../../host/error.js";
import { redactTexts } from "../../assert/redact.js";
import { showProgress } from "./progress.js";

const USAGE = `Usage: adjudge calibrate FILE [OPTIONS]

Measures a matcher against your labels. FILE is CSV, TSV, .xlsx, JSONL, JSON or YAML. A row has an
output, a label (true if the output should pass) and a context, reference, tone or format, or none
for PII.

  --matcher NAME         The matcher, if the columns don't tell it
  --argument COLUMN      The matcher's argument; repeat it for a second one
  --output COLUMN        Default: output
  --label COLUMN         Default: label
  --header-line N        The line with the column names, if it is in doubt
  --delimiter CHAR       Default: the comma, semicolon or tab that the header uses
  --sheet NAME           The sheet, in a workbook with several
  --encoding NAME        Such as shift_jis. Default: UTF-8, UTF-16 or Windows-1252
  --threshold N          The threshold to measure. Default: the matcher's
  --limit N              Judge only the first N rows
  --worst N              How many disagreements to list. Default: 5
  --concurrency N        Rows judged at once. Default: 4

The judge is the one that a test would get from the environment, unless these change it:

  --config FILE          A module whose default export is a JudgeConfig
  --primary-model NAME, --fallback-model NAME, --openai-base-url URL, --anthropic-base-url URL,
  --timeout MS, --models-dir DIR
                         The config fields of those names, which win over the module's`;

const text = { type: "string" } as const;
const OPTIONS = {
  matcher: text,
  argument: { ...text, multiple: true },
  output: text,
  label: text,
  "header-line": text,
  delimiter: text,
  sheet: text,
  encoding: text,
  threshold: text,
  limit: text,
  worst: text,
  concurrency: text,
  config: text,
  "primary-model": text,
  "fallback-model": text,
  "openai-base-url": text,
  "anthropic-base-url": text,
  timeout: text,
  "models-dir": text,
  help: { type: "boolean", short: "h" },
} as const;

function invalid(problem: string): AdjudgeError {
  return new AdjudgeError("invalid_argument", problem);
}

function wholeNumber(flag: string, value: string | undefined, least = 1): number | undefined {
  if (value === undefined) return undefined;
  if (/^\d{1,9}$/.test(value) && Number(value) >= least) return Number(value);
  throw invalid(`--${flag} must be a whole number, at least ${least}.`);
}

function matcherOptions(threshold: string | undefined): object | undefined {
  if (threshold === undefined) return undefined;
  if (/^\d*\.?\d+$/.test(threshold)) return { threshold: Number(threshold) };
  throw invalid("--threshold must be a number, such as 0.8.");
}

async function importConfig(file: string): Promise<JudgeConfig> {
  const module = (await import(pathToFileURL(resolve(file)).href).catch((error: unknown) => {
    throw invalid(`Cannot load --config ${file}: ${redactTexts([describeError(error)]).join()}`);
  })) as { default?: unknown; config?: unknown };
  const config = module.default ?? module.config;
  if (typeof config === "object" && config !== null) return config;
  throw invalid(`${file} must export a JudgeConfig: export default { primaryModel: "..." }`);
}

export async function calibrate(args: string[]): Promise<number> {
  const { values, positionals } = parseArgs({ args, options: OPTIONS, allowPositionals: true });
  if (values.help) {
    console.log(USAGE);
    return 0;
  }
  const [file] = positionals;
  if (file === undefined || positionals.length > 1) throw invalid(`Name one file.\n\n${USAGE}`);
  const judging = {
    options: matcherOptions(values.threshold),
    concurrency: wholeNumber("concurrency", values.concurrency),
    worst: wholeNumber("worst", values.worst, 0),
  };
  const flags = Object.entries({
    primaryModel: values["primary-model"],
    fallbackModel: values["fallback-model"],
    openaiBaseUrl: values["openai-base-url"],
    anthropicBaseUrl: values["anthropic-base-url"],
    timeout: wholeNumber("timeout", values.timeout),
    modelsDir: values["models-dir"],
  });
  configure({
    ...(values.config === undefined ? {} : await importConfig(values.config)),
    ...Object.fromEntries(flags.filter(([, value]) => value !== undefined)),
  });

  const { matcher, argument, output, label, delimiter, sheet, encoding } = values;
  const headerLine = wholeNumber("header-line", values["header-line"]);
  const choices = { matcher, arguments: argument ?? [], output, label };
  const set = readExamples(file, choices, { delimiter, headerLine, sheet, encoding });
  const examples = set.examples.slice(0, wholeNumber("limit", values.limit));
  console.log(`${set.name} on ${examples.length} of ${set.examples.length} rows\n`);

  const progress = showProgress(examples.length);
  const onTrial = (): void => progress.advance();
  const { figures, report, stopped } = await judgeExamples(
    { ...set, examples },
    { ...judging, onTrial },
  ).finally(() => progress.end());
  if (stopped !== undefined && figures.scored > 0) console.log("INCOMPLETE: stopped early.\n");
  if (stopped === undefined || figures.scored > 0) console.log(report);
  if (stopped !== undefined) throw new Error(stopped);
  return figures.scored > 0 ? 0 : 2;
}
