// Rows are added, removed and reordered between real runs. Each row's score is its own number, so
// a wrong pair shows as a change.
import { join } from "node:path";
import { readRun } from "adjudge/run";
import { beforeAll, expect, test } from "vitest";
import { adjudge, scratchFile } from "../support/cli.ts";
import { usesOldest } from "../support/project.ts";
import { seeded } from "../support/seeded.ts";
import { vitestProject } from "../support/vitest-project.ts";

const START = "Please answer this customer's question about ";

const SUITE = `
import * as ls from "adjudge/langsmith";
import { describe, logFeedback, test } from "adjudge/vitest";
const { numbers, edition } = JSON.parse(process.env.ROWS);
const log = (key, score) => void logFeedback({ key, score });
const rows = (make) => numbers.map((n) => ({ n, ...make(n) }));
const asked = rows((n) => ({ input: "${START}" + n }));

test.each(asked)("$input", ({ n }) => log("cut", n));
test.for(asked)("tone of $input", ({ n }) => log("second table", n));
test.each(asked)("case %#", ({ n }) => log("numbered", n));
test.each(rows((n) => ({ input: n, topic: n % 3 })))("topic $topic", ({ n }) => log("shared", n));
test.each(rows((n) => ({ input: "hi" })))("same input", ({ n }) => log("other column", n));
test.each(rows((n) => ({ input: "Mail ana" + n + "@gmail.com" })))("$input", ({ n }) => log("private", n));
test.each(numbers.map((n) => [{ q: "${START}" + n }, n]))("array %o", (_, n) => log("array", n));
for (const n of numbers) test("loop", { input: n }, () => log("loop", n));
describe.each(asked)("$input", ({ n }) => test("inside", () => log("suite", n)));
describe("edited", () => {
  const edited = rows((n) => ({ id: n, input: edition + ":" + n }));
  test.each(edited)("$input " + edition, ({ n }) => log("id", n));
  test.each(rows((n) => ({ name: "${START}" + n, input: edition })))("$name", ({ n }) => log("title", n));
});
ls.describe("moved", () => {
  ls.test.each(numbers.map((n) => ({ inputs: { n } })))("ask", ({ inputs }) => log("langsmith", inputs.n));
});`;

const TABLES = 12;
const random = seeded(16);
const runs = Array.from({ length: 4 }, (_, edition) => {
  const kept = Array.from({ length: 24 }, (_, n) => n).filter(() => random(4) > 0);
  const ranked = kept.map((n) => [random(1000), n]).sort(([a], [b]) => a - b);
  return { edition, numbers: ranked.map(([, n]) => n), folder: "" };
});

let project;
async function record(file, name, env) {
  const result = await project.exec("vitest", ["run", file], { ...env, RUN: name });
  expect(result.output).toContain("Record");
  return join(project.folder, name);
}

async function compare(base, head) {
  const { code, stdout } = await adjudge(["compare", base, head, "--format=json"]);
  return { code, ...JSON.parse(stdout) };
}

beforeAll(async () => {
  project = await vitestProject();
  project.write("rows.test.js", SUITE);
  project.write(
    "vitest.config.js",
    `const reporter = ["adjudge/vitest/reporter", { runsDir: process.env.RUN }];
    export default { test: { reporters: [reporter], pool: "threads" } };`,
  );
  for (const run of runs) {
    run.folder = await record("rows.test.js", `run-${run.edition}`, { ROWS: JSON.stringify(run) });
  }
});

const changesOf = ({ keys }) =>
  keys.slice(1).map(({ key, pairs, worse, better }) => ({ key, pairs, moved: worse + better }));
const shared = (base, head) => base.numbers.filter((n) => head.numbers.includes(n)).length;

test("adding, removing and reordering rows never changes another row's pair", async () => {
  for (const [at, base] of runs.entries()) {
    for (const head of runs.slice(at + 1)) {
      const result = await compare(base.folder, head.folder);
      const pairs = shared(base, head);
      const changes = changesOf(result);
      expect(changes).toHaveLength(TABLES);
      expect(changes).toEqual(changes.map(({ key }) => ({ key, pairs, moved: 0 })));
      expect(result.missing).toHaveLength((base.numbers.length - pairs) * TABLES);
      expect(result.added).toHaveLength((head.numbers.length - pairs) * TABLES);
    }
  }
});

test("a row's id in the record is its own, and the same in every run", () => {
  const ids = new Map();
  for (const { folder } of runs) {
    const { cases } = readRun(folder);
    expect(new Set(cases.map(({ id }) => id)).size).toBe(cases.length);
    expect(JSON.stringify(cases)).not.toContain("@gmail.com");
    for (const { id, samples } of cases) {
      const [{ key, score }] = samples[0].feedback;
      // That table's own title changes, which only a comparison sees through.
      if (key === "id") continue;
      expect(id, key).toBe(ids.get(key + score) ?? id);
      ids.set(key + score, id);
    }
  }
});

test("rows are known through blobs, and when they are skipped", async () => {
  const env = { ROWS: JSON.stringify(runs[0]), RUN: "merged" };
  await project.exec("vitest", ["run", "rows", "--reporter=blob", "-t", "topic 1"], env);
  await project.exec("vitest", ["run", "--merge-reports"], env);
  const identities = (folder) => readRun(folder).cases.map(({ id, identity }) => [id, identity]);
  expect(identities(join(project.folder, "merged"))).toEqual(identities(runs[0].folder));
});

// Vitest 5 wrote that record, and 4 puts quotes round the values in a title.
test.skipIf(usesOldest)(
  "a record of 0.1.0, whose ids count positions, is paired by its inputs",
  async () => {
    const [base, head] = [
      join(import.meta.dirname, "../released/de46fb9/rows.json"),
      runs[0].folder,
    ];
    const pairs = shared({ numbers: [3, 1, 4, 15, 9, 2, 6, 5, 8, 7, 20, 11] }, runs[0]);
    for (const result of [await compare(base, head), await compare(head, base)]) {
      const changes = Object.fromEntries(changesOf(result).map(({ key, ...rest }) => [key, rest]));
      for (const key of [
        "cut",
        "second table",
        "numbered",
        "shared",
        "loop",
        "langsmith",
        "private",
      ]) {
        expect(changes[key], key).toEqual({ pairs, moved: 0 });
      }
    }
  },
);

test("tests with nothing to tell them apart are paired in order only if their number holds", async () => {
  project.write(
    "alike.test.js",
    `import { test } from "vitest";
    test("named", () => {});
    for (let at = 0; at < 8; at++) test("alike", () => {});`,
  );
  const folder = await record("alike.test.js", "alike");
  const same = await compare(folder, folder);
  expect([same.pairedCases, same.notes.join()]).toEqual([9, expect.stringContaining("pairs 8")]);
  const run = readRun(folder);
  run.cases.pop();
  const fewer = await compare(folder, scratchFile("run.json", JSON.stringify(run)));
  expect([fewer.code, fewer.pairedCases]).toEqual([2, 1]);
  expect(fewer.notes[0]).toMatch(/^8 tests could not be paired/);
});
