// `describe.variants` and metadata in the real Vitest, as the record and the exit code show them.
import { join } from "node:path";
import { readRun } from "adjudge/run";
import { beforeAll, expect, test } from "vitest";
import { runVitest, vitestProject } from "../support/vitest-project.ts";

const KEY = "sk-proj-Zx9Qw8Er7Ty6Ui5Op4As3Df2Gh1Jk0LmNbVcXz";

const FORMS = `
import * as ls from "adjudge/langsmith";
import { describe, expect, logFeedback, test } from "adjudge/vitest";
import { test as plain } from "vitest";
const both = { a: 1, b: 0 };
const echo = ({ output }) => output;

describe.variants(both)("forms", { evaluators: [echo], retry: 1 }, async (score) => {
  await Promise.resolve();
  test.each([{ input: "x" }, { input: "y" }])("row", () => score);
  test("repeated", { input: 1, repetitions: 3 }, () => score);
  let tries = 0;
  test("retried", { input: 1 }, () => (expect(++tries).toBe(2), score));
  plain("Vitest's own", () => logFeedback({ key: "echo", score }));
  describe.each(["p"])("inner %s", () => test("deep", { input: 1 }, () => score));
  if (!score) test("only in b", { input: 1 }, () => score);
});
describe.variants(both)("prompts", (outer) => {
  describe.variants({ x: "x", y: "y" })("models", (inner) => {
    test("nested", { input: 1 }, () => outer + inner);
  });
});
describe.skip.variants(both)("skipped", () => test("never", () => expect.fail()));
let arrive;
const arrived = new Promise((resolve) => (arrive = resolve));
describe.concurrent.variants(both)("at once", (first) => {
  test("meets", () => (first ? arrived : arrive()));
});
const client = { apiKey: "${KEY}", note: "never recorded" };
describe.variants({ "ana@gmail.com": client, "bob@gmail.com": client })("private", () => {
  test("t", { input: 1 }, () => 1);
});
ls.describe.variants(both)("moved", (score) => {
  ls.test("t", { inputs: {}, split: "dev", metadata: { topic: "tax" } }, () => ({ score }));
});

describe("metadata", { metadata: { lang: "en", topic: "any" } }, () => {
  const seen = ({ metadata }) => ({ key: "seen", value: metadata });
  const fourth = (input, output, expected, metadata) => metadata.topic === "tax";
  const ownDefault = (input, output, expected, mark = 0.5) => mark;
  const rows = [{ id: 7, input: "q", expected: "e", topic: "tax", owner: "ana@gmail.com" }];
  test.each(rows)("row", { evaluators: [seen, fourth, ownDefault] }, () => "out");
  test("own", { metadata: { topic: "fees", apiKey: "${KEY}" } }, () => {});
  test.each([{ question: "q", topic: "tax", client }])("no input", () => {});
});`;

const GATES = `
import { describe, expect, logFeedback, test } from "adjudge/vitest";
const body = (score) => test("t", () => logFeedback({ key: "k", score }));
describe.variants({ good: 0.9, bad: 0.2, worse: 0.1 })("own", { minScores: { k: 0.3 } }, body);
describe("outer", { minScores: { k: 0.5 } }, () => {
  test("shared", () => {});
  describe.variants({ good: 0.9, bad: 0.2 })("inner", body);
});
describe.variants({ good: 1, bad: 0 })("rate", { repetitions: 2, minPassRate: 0.5 }, (score) => {
  test("t", () => expect(score).toBe(1));
});`;

const MISUSE = `
import { describe, expect, test } from "adjudge/vitest";
test.each([
  [() => describe.variants({}), "at least one variant"],
  [() => describe.variants(), "got undefined"],
  [() => describe.variants(["${KEY}"]), "got array"],
  [() => describe.variants(new Map([["a", 1]])), "got map"],
  [() => describe.variants(Promise.resolve({ a: 1 })), "got promise"],
  [() => describe.variants("title", { a: 1 }), "got string"],
  [() => describe.variants({ a: 1 }, "title"), "in a second call"],
  [() => describe.variants({ " ": 1 }), "a name for each"],
  [() => describe.variants({ a: 1 })("title"), "a title and a function"],
  [() => describe("s", { metadata: "tax" }, () => {}), "must be an object"],
  [() => describe("s", { metdata: {} }, () => {}), "Did you mean \`metadata\`?"],
])("%#", (misuse, words) => expect(misuse).toThrow(words));`;

const ONLY = `
import { describe, test } from "adjudge/vitest";
describe.only.variants({ a: 1, b: 2 })("chosen", () => test("t", () => {}));
describe.variants({ a: 1, b: 2 })("other", () => test("t", () => {}));`;

let project, forms;
let runs = 0;

async function run(...args) {
  const RUN = `runs-${runs++}`;
  const reporter = "--reporter=./reporter.js";
  const result = await runVitest(project, [reporter, "--allowOnly", ...args], { RUN });
  return { ...result, record: await readRun(join(project.folder, RUN)) };
}

beforeAll(async () => {
  project = await vitestProject();
  for (const [name, text] of Object.entries({ FORMS, GATES, MISUSE, ONLY })) {
    project.write(`${name.toLowerCase()}.test.js`, text);
  }
  project.write(
    "reporter.js",
    `import Reporter from "adjudge/vitest/reporter";
    export default class extends Reporter { constructor() { super({ runsDir: process.env.RUN }); } }`,
  );
  forms = await run("forms", "misuse", "only");
});

const inSuite = (title) => forms.record.cases.filter(({ suite }) => suite[0] === title);
const names = (cases) => cases.map(({ variant }) => variant.name);

test("every form of test runs once for each variant, with that variant's value", () => {
  expect(forms.code, forms.output).toBe(0);
  const cases = inSuite("forms");
  expect(names(cases).join("")).toBe("aaaaaabbbbbbb");
  for (const { variant, samples } of cases) {
    expect(variant.suite).toBe("forms");
    for (const { feedback } of samples) expect(feedback[0].score).toBe(+(variant.name === "a"));
  }
  const [a, b] = [cases.slice(0, 6), cases.slice(6, 12)];
  expect(a.map((it) => [it.suite, it.identity])).toEqual(b.map((it) => [it.suite, it.identity]));
  expect(new Set(cases.map(({ id }) => id)).size).toBe(13);
});

test("nested variants are named after both", () => {
  const cases = inSuite("prompts");
  expect(names(cases)).toEqual(["a / x", "a / y", "b / x", "b / y"]);
  expect(cases.map(({ samples }) => samples[0].output)).toEqual(["1x", "1y", "0x", "0y"]);
  expect(cases[0].suite).toEqual(["prompts", "models"]);
});

test("modifiers apply to every variant", () => {
  const statuses = (title) => inSuite(title).map(({ status }) => status);
  expect(["skipped", "other"].flatMap(statuses)).toEqual(Array(4).fill("skipped"));
  expect(["at once", "chosen"].flatMap(statuses)).toEqual(Array(4).fill("passed"));
  expect(names(inSuite("skipped"))).toEqual(["a", "b"]);
});

test("a variant's value is never recorded, and redacted names stay apart", () => {
  expect(JSON.stringify(forms.record)).not.toMatch(/never recorded|Zx9Qw8|@gmail/);
  expect(new Set(names(inSuite("private"))).size).toBe(2);
});

test("adjudge/langsmith has variants, and records an example's metadata and split", () => {
  const found = inSuite("moved").map((it) => [it.variant.name, it.samples[0].output, it.metadata]);
  expect(found).toEqual([
    ["a", { score: 1 }, { split: "dev", topic: "tax" }],
    ["b", { score: 0 }, { split: "dev", topic: "tax" }],
  ]);
});

test("a row's other columns and metadata reach evaluators and the record", () => {
  const [row, own, noInput] = inSuite("metadata");
  expect(row.metadata).toEqual({ lang: "en", topic: "tax", owner: expect.stringContaining("[") });
  const [seen, fourth, ownDefault] = row.samples[0].feedback;
  expect([seen.value, fourth.score, ownDefault.score]).toEqual([row.metadata, true, 0.5]);
  expect(own).toMatchObject({ metadata: { lang: "en", topic: "fees" }, samples: [] });
  expect(noInput.metadata).toEqual({ lang: "en", topic: "tax", question: "q" });
});

test("a gate holds each variant apart, wherever it is set, and names the one that fails", async () => {
  const { code, record, output } = await run("gates");
  expect(code).toBe(1);
  const failures = record.errors.map(({ suite, message }) => [suite[0], message.split("\n")[0]]);
  expect(failures).toEqual([
    ["own", 'In the variant "bad":'],
    ["own", 'In the variant "worse":'],
    ["outer", 'In the variant "bad":'],
  ]);
  expect(names(record.cases.filter(({ status }) => status === "failed"))).toEqual(["bad"]);
  expect(output).toContain("rate > bad > t");
});

test("a filter can choose one variant, which is still gated", async () => {
  const [good, bad] = await Promise.all(
    ["good", "bad"].map((name) => run("gates", "-t", `own.* ${name}`)),
  );
  expect([good.code, bad.code, bad.record.errors.length]).toEqual([0, 1, 1]);
});

test("variants come through shards and blobs, and suites that are alike share a table", async () => {
  const suite = `import { describe, test } from "adjudge/vitest";
    describe.variants({ b: 1, a: 0 })("alike", { evaluators: [({ output }) => output] }, (score) => {
      test("t", { input: 1 }, () => score);
    });`;
  for (const name of ["one", "two"]) project.write(`split/${name}.test.js`, suite);
  const shard = (part) => [
    "run",
    "split/",
    `--shard=${part}/2`,
    "--reporter=blob",
    `--outputFile=blobs/${part}.json`,
  ];
  await Promise.all([1, 2].map((part) => project.exec("vitest", shard(part))));
  const { output } = await run("--merge-reports=blobs");
  expect(output).toMatch(/alike +b +a\n +Tests +2 +2\n.*\n +evaluator_1 +1\.000 +0\.000/);
});
