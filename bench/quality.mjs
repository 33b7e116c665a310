// Runs the public matchers over labelled JSONL and prints balanced accuracy at default thresholds.
// A row is { output, label } with `context`, `reference`, `tone`, or none of them for PII.
import { readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { check } from "adjudge";

function judge({ output, context, reference, tone }) {
  if (context !== undefined) return check(output).toBeGroundedIn(context);
  if (reference !== undefined) return check(output).toSemanticMatch(reference);
  if (tone !== undefined) return check(output).toMatchTone(tone);
  return check(output).toBeFreeOfPII();
}

async function measure(file, limit) {
  const lines = readFileSync(file, "utf8").split("\n");
  const rows = lines.filter((line) => line.trim()).slice(0, limit);
  const results = [];
  for (const row of rows.map((line) => JSON.parse(line))) {
    const verdict = await judge(row).catch((error) => ({ error: error.message }));
    const right = verdict.outcome === (row.label ? "pass" : "fail");
    results.push({ id: row.id, label: row.label, right, ...verdict });
  }
  return results;
}

function summarize(results) {
  const wrongShare = (label) => {
    const rows = results.filter((result) => result.label === label);
    return (100 * rows.filter((result) => !result.right).length) / rows.length;
  };
  const [missed, alarms] = [wrongShare(false), wrongShare(true)];
  const errors = results.filter((result) => result.error).length;
  const figures = [100 - (missed + alarms) / 2, missed, alarms].map((figure) => figure.toFixed(1));
  return [results.length, ...figures, errors];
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
  ? readdirSync(path).map((name) => join(path, name))
  : [path];
const print = ([name, ...cells]) =>
  console.log(name.padEnd(24), ...cells.map((cell) => String(cell).padStart(10)));
const all = [];
print(["Set", "Rows", "Balanced %", "Missed %", "Alarms %", "Errors"]);
for (const file of files.filter((name) => name.endsWith(".jsonl"))) {
  const results = await measure(file, Number(values.limit ?? Infinity));
  print([basename(file, ".jsonl"), ...summarize(results)]);
  all.push(...results);
}
if (values.rows) writeFileSync(values.rows, all.map((row) => `${JSON.stringify(row)}\n`).join(""));
