// Grounding under Vitest, with one thread for each worker and with the default.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { resolve } from "node:path";
import { answersName, sampleAnswers } from "./answers.mjs";
import { atLeast, duration, megabytes, table, times } from "./measure.mjs";
import { suiteOf } from "./run-vitest.mjs";

const ROUNDS = 2;
const log = resolve("threads.jsonl");

const fileOf = (rows) => `
  import { appendFileSync } from "node:fs";
  import { check, configure, test } from "adjudge/vitest";
  configure({ cache: false });
  for (const [at, { output, context }] of ${JSON.stringify(rows)}.entries()) {
    test("answer " + at, async () => {
      const { score } = await check(output).toBeGroundedIn(context);
      const memory = 1024 * process.resourceUsage().maxRSS;
      appendFileSync(${JSON.stringify(log)}, JSON.stringify({ score, memory }) + "\\n");
    }, 600_000);
  }`;

function measure(suite, threads) {
  writeFileSync(log, "");
  const ms = suite({ ADJUDGE_THREADS: threads });
  const lines = readFileSync(log, "utf8").trim().split("\n").map(JSON.parse);
  const scores = lines.map(({ score }) => score).sort();
  return { ms, scores, memory: Math.max(...lines.map(({ memory }) => memory)) };
}

const cores = availableParallelism();
const columns = [
  "Suite",
  "One thread",
  "By default",
  "Speed-up",
  "Target",
  "A worker's peak memory",
];
const print = table(`Answers from ${answersName} on ${cores} cores`, columns);

function compare(name, suite, goal) {
  const rounds = Array.from({ length: ROUNDS }, () => ["1", ""].map((it) => measure(suite, it)));
  for (const [one, many] of rounds) assert.deepEqual(many.scores, one.scores);
  const both = [0, 1].map((at) => rounds.map((round) => round[at]));
  const [one, many] = both.map((runs) => Math.min(...runs.map(({ ms }) => ms)));
  const peaks = both.map((runs) => megabytes(Math.max(...runs.map(({ memory }) => memory))));
  const gain = one / many;
  print(
    name,
    duration(one),
    duration(many),
    times(gain),
    atLeast(gain, goal),
    peaks.join(", then "),
  );
}

const [thirty, forty] = [30, 40].map(sampleAnswers);
compare(`One file of ${thirty.length}`, suiteOf([fileOf(thirty)]), 1.6);
const files = Array.from({ length: 20 }, (_, file) => forty.filter((_, at) => at % 20 === file));
compare(
  `Twenty files of two, on ${cores} workers`,
  suiteOf(files.map(fileOf), [`--maxWorkers=${cores}`]),
  1,
);
