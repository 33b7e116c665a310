// A file of grounding assertions under Vitest: its first run, a rerun, and a run after one edit.
import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { answersName, sampleAnswers } from "./answers.mjs";
import { atLeast, duration, leastOf, table, times } from "./measure.mjs";
import { suiteOf } from "./run-vitest.mjs";

const [cache, answers, log] = ["cache", "answers.json", "log"].map((it) => resolve(`rerun-${it}`));

const rows = sampleAnswers(30);
const count = rows.length;

const suite = suiteOf([
  `import { appendFileSync, readFileSync } from "node:fs";
  import { check, configure, test } from "adjudge/vitest";
  const note = (line) => appendFileSync(${JSON.stringify(log)}, line + "\\n");
  const onProgress = ({ stage }) => stage === "ready" && note("loaded");
  configure({ cache: ${JSON.stringify(cache)}, onProgress });
  for (const [at, { output, context }] of JSON.parse(readFileSync(${JSON.stringify(answers)})).entries()) {
    test("answer " + at, async () => {
      if (!(await check(output).toBeGroundedIn(context)).cached) note("judged");
    }, 600_000);
  }`,
]);

/** The large model leaves one file for each input. */
const storedPasses = () =>
  existsSync(cache)
    ? readdirSync(cache, { recursive: true }).filter((name) => /^scores-.*json$/.test(name)).length
    : 0;

function run(given) {
  writeFileSync(answers, JSON.stringify(given));
  writeFileSync(log, "");
  const [before, ms] = [storedPasses(), suite()];
  const lines = readFileSync(log, "utf8").split("\n");
  const [judged, loaded] = ["judged", "loaded"].map((it) => lines.filter((l) => l === it).length);
  return { ms, judged, loaded, passes: storedPasses() - before };
}

/** Lengthens the longest sentence of the answer that has the median length. */
function withOneEdit() {
  const row = rows.toSorted((a, b) => a.output.length - b.output.length)[count >> 1];
  const [longest] = row.output.split(/[.!?]*(?:\n|$)|[.!?] /).sort((a, b) => b.length - a.length);
  const output = row.output.replace(longest, () => `${longest} in most cases`);
  return rows.with(rows.indexOf(row), { ...row, output });
}

rmSync(cache, { recursive: true, force: true });
const first = run(rows);
const again = run(rows);
assert.deepEqual([again.judged, again.loaded, again.passes], [0, 0, 0]);
[again.ms] = await leastOf(2, [suite]);
const edited = run(withOneEdit());

const title = `${count} answers from ${answersName}, through Vitest`;
const columns = ["Run", "Time", "Answers judged", "Inputs to the large model", "Models loaded"];
const print = table(title, [...columns, "Quicker by", "Target"]);
const cells = ({ ms, judged, passes, loaded }) => [duration(ms), judged, passes, loaded];
const gain = ({ ms }) => first.ms / ms;
print("The first", ...cells(first), "", "");
print("Nothing changed", ...cells(again), times(gain(again)), atLeast(gain(again), 8));
print("One sentence changed", ...cells(edited), times(gain(edited)), "");
