// Twenty test files on four workers, each of which loads every default model.
import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { atMost, duration, median, megabytes, table } from "./measure.mjs";
import { suiteOf } from "./run-vitest.mjs";

const log = resolve("workers.jsonl");

// The second round differs in its texts and loads nothing, so the difference is the load.
const file = `
  import { appendFileSync } from "node:fs";
  import { configure, expect, test } from "adjudge/vitest";
  import { cpuMsOf } from "../measure.mjs";
  configure({ cache: false });
  async function round(days) {
    const policy = "Returns are accepted within " + days + " days of purchase.";
    await expect("You can return it within " + days + " days.").toBeGroundedIn(policy);
    await expect("Please call Maria Lopez in " + days + " days.").not.toBeFreeOfPII();
    await expect(policy).toMatchTone("formal");
    await expect("I am furious! I waited " + days + " days.").toMatchTone("angry");
  }
  test("every model", async () => {
    const [first, second] = [await cpuMsOf(() => round(30)), await cpuMsOf(() => round(60))];
    const figures = { load: first - second, second, memory: 1024 * process.resourceUsage().maxRSS };
    appendFileSync(${JSON.stringify(log)}, JSON.stringify(figures) + "\\n");
  });`;

// The first run on a machine also prepares the models.
suiteOf([file])();
const wall = suiteOf(Array(20).fill(file), ["--maxWorkers=4"])();
const files = readFileSync(log, "utf8").trim().split("\n").slice(1).map(JSON.parse);
const all = (name) => files.map((figures) => figures[name]);
const memory = Math.max(...all("memory"));

const print = table("Twenty files on four workers", ["Figure", "adjudge", "Target"]);
print("The whole run", duration(wall), "");
print("Loading the three models, for each file", duration(median(all("load"))), "");
print("A file's four assertions, once loaded", duration(median(all("second"))), "");
print("A worker's peak resident memory", megabytes(memory), atMost(memory, 400e6, megabytes));
