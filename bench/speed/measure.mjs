// What the sections share: clocks, turn-taking and Markdown tables.
import { execFileSync } from "node:child_process";

/** CPU time, unlike the wall clock, leaves out the time given to other processes. */
export function cpuMs() {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1_000;
}

export async function cpuMsOf(work) {
  const start = cpuMs();
  await work();
  return cpuMs() - start;
}

/** Lets the contenders take turns, and gives the least number that each returned. */
export async function leastOf(rounds, contenders) {
  const least = contenders.map(() => Infinity);
  for (let round = 0; round < rounds; round++) {
    for (const [at, measure] of contenders.entries()) {
      least[at] = Math.min(least[at], await measure(round));
    }
  }
  return least;
}

export const median = (numbers) => numbers.toSorted((a, b) => a - b)[numbers.length >> 1];

/** Runs an ES module's source in a new process, and parses the JSON that it prints. */
export function inNewProcess(source) {
  const args = ["--input-type=module", "--eval", source];
  return JSON.parse(execFileSync(process.execPath, args, { encoding: "utf8" }));
}

const rounded = (number) => number.toLocaleString("en-US", { maximumSignificantDigits: 2 });

export function duration(ms) {
  if (ms < 1e-3) return `${rounded(ms * 1e6)} ns`;
  if (ms < 1) return `${rounded(ms * 1e3)} µs`;
  return ms < 1e3 ? `${rounded(ms)} ms` : `${rounded(ms / 1e3)} s`;
}

export const times = (ratio) => `${ratio.toFixed(ratio < 2 ? 2 : ratio < 20 ? 1 : 0)}x`;
export const megabytes = (bytes) => `${(bytes / 1e6).toFixed(bytes < 1e8 ? 1 : 0)} MB`;

const marked = (met, text) => (met ? text : `${text} **(missed)**`);
export const atLeast = (value, goal, show = times) => marked(value >= goal, `≥ ${show(goal)}`);
export const atMost = (value, goal, show = times) => marked(value <= goal, `≤ ${show(goal)}`);

/** Prints a table's head, and returns a function that prints a row. */
export function table(title, columns) {
  const row = (...cells) => console.log(`| ${cells.join(" | ")} |`);
  console.log(`\n### ${title}\n`);
  row(...columns);
  row(...columns.map(() => "---"));
  return row;
}
