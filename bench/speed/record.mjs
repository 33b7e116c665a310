// What the reporter, `report` and `compare` cost as a suite grows. One case in ten fails.
import { execFileSync } from "node:child_process";
import { mkdtempSync, readdirSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { duration, megabytes, table } from "./measure.mjs";

const cli = fileURLToPath(new URL("cli.js", import.meta.resolve("adjudge")));
const imports = (...names) => `import { ${names} } from "${import.meta.resolve("./measure.mjs")}";`;

const suite = (cases, shift) => `
  import { expect, logFeedback, test } from "adjudge/vitest";
  const text = "Unopened items may be returned within thirty days. ".repeat(10);
  for (let index = 0; index < ${cases}; index++) {
    test("case " + index, { input: "Question " + index, expected: text }, (input) => {
      const output = (index + ${shift}) % 10 ? text + input : "I have no answer to " + input;
      logFeedback({ key: "length", score: ((index * ${shift}) % 7) / 7 });
      expect(output).toBeRelativeCloseTo(text);
      return output;
    });
  }`;

// With threads, the one process's CPU time and memory include the worker's.
const RUN = `
  ${imports("cpuMs", "cpuMsOf")}
  import Reporter from "adjudge/vitest/reporter";
  import { startVitest } from "vitest/node";
  let reporter;
  class Timed extends Reporter {
    async onTestRunEnd(...args) {
      reporter = await cpuMsOf(() => super.onTestRunEnd(...args));
    }
  }
  const options = { config: false, watch: false, pool: "threads", reporters: [new Timed()] };
  await (await startVitest("test", [], options)).close();
  const memory = process.resourceUsage().maxRSS * 1e3;
  console.log(JSON.stringify({ total: cpuMs(), reporter, memory }));
  process.exitCode = 0;`;

const TIME_AT_EXIT = `${imports("cpuMs")} process.on("exit", () => console.log(cpuMs()));`;

/** Runs Node, and parses the last line that it prints. */
function node(cwd, ...args) {
  const output = execFileSync(process.execPath, args, { cwd, encoding: "utf8", maxBuffer: 1e9 });
  return JSON.parse(output.trim().split("\n").at(-1));
}

const columns = ["Whole run", "Peak memory", "The reporter", "Record", "`report`", "`compare`"];
const print = table("Recording and reading a run", ["Cases", ...columns]);
for (const cases of [10, 1_000, 10_000]) {
  const cwd = mkdtempSync("record-");
  writeFileSync(join(cwd, "run.js"), RUN);
  writeFileSync(join(cwd, "time.js"), TIME_AT_EXIT);
  const [{ total, memory, reporter }] = [1, 2].map((shift) => {
    writeFileSync(join(cwd, "cases.test.js"), suite(cases, shift));
    return node(cwd, "run.js");
  });
  const names = readdirSync(join(cwd, ".adjudge/runs")).filter((name) => name.endsWith(".json"));
  const records = names.map((name) => join(".adjudge/runs", name));
  const command = (...args) => duration(node(cwd, "--import=./time.js", cli, ...args));
  print(
    cases.toLocaleString("en-US"),
    ...[duration(total), megabytes(memory), duration(reporter)],
    megabytes(statSync(join(cwd, records[0])).size),
    command("report", records[0]),
    command("compare", ...records),
  );
}
