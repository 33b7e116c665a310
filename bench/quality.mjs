// Runs the code of `adjudge calibrate` over labelled files, and prints one table for them all.
import { readdirSync, statSync, writeFileSync } from "node:fs";
import { join, parse, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { parseArgs } from "node:util";
import { compile } from "../scripts/build/compile.mjs";

const calibration = async (file) =>
  import(
    pathToFileURL(await compile(join(import.meta.dirname, "../js/apps/cli/calibration", file)))
  );
const { readExamples } = await calibration("examples.ts");
const { judgeExamples } = await calibration("judge.ts");

/** For the sets whose columns don't tell their matcher. */
const MATCHERS = {
  answer: "toBeRelevantTo",
  coverage: "toCoverFacts",
  leak: "toLeak",
  refusal: "toBeRefusal",
  toxic: "toBeFreeOfToxicity",
};
const judged = [];
// The offline judge is measured afresh. A paid one keeps its cache.
const isHosted = Object.keys(process.env).some((name) => /^(OPENAI|ANTHROPIC)_/.test(name));
const options = isHosted ? undefined : { config: { cache: false } };

async function measure(file, limit) {
  const set = readExamples(file, { matcher: MATCHERS[parse(file).name.split("_")[0]] });
  const examples = set.examples.slice(0, limit);
  const onTrial = ({ label, verdict, error }, { row }) =>
    judged.push({ id: row.id, label, error: error?.message, ...verdict });
  const { figures, stopped } = await judgeExamples({ ...set, examples }, { onTrial, options });
  if (stopped) throw new Error(stopped);
  const { good, bad, balancedAccuracy: balanced, missedFaults, falseAlarms } = figures;
  const percent = (share) => (share === undefined ? "-" : (100 * share).toFixed(1));
  return [
    examples.length,
    percent(balanced?.value),
    balanced ? `${percent(balanced.low)}-${percent(balanced.high)}` : "-",
    percent(missedFaults?.value),
    percent(falseAlarms?.value),
    good.errors + bad.errors,
    good.inconclusive + bad.inconclusive,
  ];
}

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { limit: { type: "string" }, rows: { type: "string" } },
});
if (positionals.length !== 1) {
  console.error("Usage: npm run bench:quality -- DIR_OR_FILE [--limit N] [--rows OUT.jsonl]");
  process.exit(2);
}
const path = resolve(process.env.INIT_CWD ?? ".", positionals[0]);
const files = statSync(path).isDirectory()
  ? readdirSync(path)
      .filter((name) => /\.(jsonl|csv|tsv)$/.test(name))
      .map((name) => join(path, name))
  : [path];
const print = ([name, ...cells]) =>
  console.log(name.padEnd(24), ...cells.map((cell) => String(cell).padStart(10)));
print(["Set", "Rows", "Balanced %", "95% range", "Missed %", "Alarms %", "Errors", "Outages"]);
for (const file of files) {
  print([parse(file).name, ...(await measure(file, Number(values.limit ?? Infinity)))]);
}
if (values.rows)
  writeFileSync(values.rows, judged.map((row) => `${JSON.stringify(row)}\n`).join(""));
