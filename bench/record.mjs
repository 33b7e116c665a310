// Measures what recording costs as a suite grows: a real Vitest run, and reading its record back.
// Usage: node bench/record.mjs [CASES...]
import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";

const sizes = process.argv.length > 2 ? process.argv.slice(2).map(Number) : [1_000, 10_000];

const suite = (cases) => `
  import { expect, logFeedback, test } from "adjudge/vitest";
  const text = "Unopened items may be returned within thirty days. ".repeat(10);
  for (let index = 0; index < ${cases}; index++) {
    test("case " + index, { input: "Question " + index, expected: text }, (input) => {
      const output = text + input;
      expect(output).toBeRelativeCloseTo(text);
      logFeedback({ key: "length", score: (index % 10) / 10 });
      return output;
    });
  }`;

// With threads, the one process's CPU time and memory include the worker's.
const RUN = `
  import { readRun } from "adjudge/run";
  import Reporter from "adjudge/vitest/reporter";
  import { startVitest } from "vitest/node";
  const seconds = ({ user, system }) => (user + system) / 1e6;
  const figures = {};
  class Timed extends Reporter {
    async onTestRunEnd(...args) {
      const before = process.cpuUsage();
      await super.onTestRunEnd(...args);
      figures.reporter = seconds(process.cpuUsage(before));
    }
  }
  const options = { config: false, watch: false, pool: "threads", reporters: [new Timed()] };
  await (await startVitest("test", [], options)).close();
  figures.total = seconds(process.cpuUsage());
  figures.memory = process.resourceUsage().maxRSS / 1e3;
  const before = process.cpuUsage();
  figures.passed = readRun().cases.filter(({ status }) => status === "passed").length;
  figures.read = seconds(process.cpuUsage(before));
  console.log(JSON.stringify(figures));`;

// Inside the checkout, where the package resolves by its own name.
const scratch = join(import.meta.dirname, "../.vitest");
mkdirSync(scratch, { recursive: true });

console.log("| Cases | Whole run | Of which the reporter | Peak memory | Record | Reading it |");
for (const cases of sizes) {
  const cwd = mkdtempSync(join(scratch, "bench-"));
  try {
    writeFileSync(join(cwd, "cases.test.js"), suite(cases));
    writeFileSync(join(cwd, "run.js"), RUN);
    const output = execFileSync(process.execPath, ["run.js"], { cwd, encoding: "utf8" });
    const { total, reporter, memory, read, passed } = JSON.parse(output.trim().split("\n").at(-1));
    if (passed !== cases) throw new Error(`${passed} of ${cases} cases passed:\n${output}`);
    const runs = join(cwd, ".adjudge/runs");
    const { size } = statSync(
      join(
        runs,
        readdirSync(runs).find((name) => name.endsWith(".json")),
      ),
    );
    const time = (seconds) => `${seconds.toFixed(2)} s`;
    const megabytes = (amount) => `${amount.toFixed(0)} MB`;
    const cells = [
      time(total),
      time(reporter),
      megabytes(memory),
      megabytes(size / 1e6),
      time(read),
    ];
    console.log(`| ${cases.toLocaleString("en-US")} | ${cells.join(" | ")} |`);
  } finally {
    rmSync(cwd, { recursive: true });
  }
}
