import { writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { adjudge, node, scratchFile } from "../support/cli.ts";
import { down, judge, rejects, says } from "../support/judge-server.ts";

const jsonl = (rows) =>
  scratchFile("rows.jsonl", rows.map((row) => JSON.stringify(row)).join("\n"));
const csv = (text) => scratchFile("rows.csv", text);
const toneRows = (count, row) =>
  Array.from({ length: count }, (_, at) => ({ tone: "calm", ...row(at) }));

/** A judge that does as each output says. */
const obedient = ({ prompt }) => {
  const [, order] = /reply:(\S+)/.exec(prompt);
  if (order === "down") return down;
  if (order === "broke") return rejects(429, { code: "insufficient_quota" });
  return order === "nonsense" ? says("?") : says({ reasoning: "Because.", score: Number(order) });
};
const using = (server) => ["--openai-base-url", `${server.url}/v1`];
const pricing = "pricing: { mine: { inputPerToken: 0.001, outputPerToken: 0 } }";

test("counts an error as wrong and an outage on neither side, with the judge from --config", async () => {
  const server = await judge(obedient);
  const orders = ["0.9", "0.8", "0.6", "nonsense", "down", "0.1", "0.2", "0.99"];
  const file = jsonl(toneRows(8, (at) => ({ output: `reply:${orders[at]} `, label: at < 5 })));
  const config = scratchFile(
    "judge.mjs",
    `export default { openaiBaseUrl: "${server.url}/v1", primaryModel: "other", ${pricing} };`,
  );
  const run = await adjudge(["calibrate", file, "--config", config, "--primary-model", "mine"]);
  expect(run.code).toBe(0);
  expect(run.stdout).toMatch(/Agreement +57\.1% +\(95% interval 25\.0 to 84\.2\) +4 of 7/);
  expect(run.stdout).toMatch(/Missed faults +33\.3%.*\n +False alarms +50\.0%/);
  expect(run.stdout).toMatch(/Labelled pass +2 +1 +1 +1\n +Labelled fail +1 +2 +0 +0/);
  expect(run.stdout).toMatch(/Too few rows/);
  // The nonsense was asked for twice.
  expect(run.stdout).toMatch(/mine: 6 verdicts\n +Cost +\$0\.8000/);
  expect(run.stdout).toMatch(/counted on neither side: line 5\n.*\n.*counted as wrong: line 4/);
  expect(run.stdout).toMatch(/Line 8, missed fault[^]*Line 3, false alarm/);
  expect(run.stderr).toMatch(/1 of 8 rows[^]*8 of 8 rows/);
});

test("suggests a threshold that holds on held-out rows, and no other", async () => {
  const server = await judge(obedient);
  const rows = (score) =>
    jsonl(toneRows(40, (at) => ({ output: `reply:${score(at)} ${at}`, label: at % 2 })));
  const strict = rows((at) => (at % 2 ? 0.6 : 0.2));
  const first = await adjudge(["calibrate", strict, ...using(server)]);
  expect(first.stdout).toMatch(/Suggested: 0\.41, in place of 0\.7\.\n.*held-out rows is 100\.0%/);
  const second = await adjudge(["calibrate", strict, "--threshold", "0.41", ...using(server)]);
  expect(second.stdout).toMatch(/Agreement +100\.0%[^]*Keep 0\.41/);
  const close = rows((at) => (at % 2 ? (at < 4 ? 0.6 : 0.9) : 0.2));
  const third = await adjudge(["calibrate", close, ...using(server)]);
  expect(third.stdout).toMatch(/Keep 0\.7\..*within noise/);
});

test("a bad key stops it after one request", async () => {
  const server = await judge(rejects(401, { message: "Incorrect key sk-not-a-real-key-123456" }));
  const env = { OPENAI_BASE_URL: `${server.url}/v1`, OPENAI_API_KEY: "sk-not-a-real-key-123456" };
  const file = jsonl(toneRows(30, (at) => ({ output: `Hello ${at}`, label: true })));
  const run = await adjudge(["calibrate", file], env);
  expect([run.code, server.requests.length]).toEqual([2, 1]);
  expect(run.stderr).toMatch(/OPENAI_API_KEY/);
  expect(run.stdout + run.stderr).not.toMatch(/not-a-real-key|Agreement/);
});

test("keeps what was paid for when the credit runs out, and never succeeds with no score", async () => {
  const server = await judge(obedient);
  const rows = (order) => jsonl(toneRows(3, (at) => ({ output: `reply:${order(at)} `, label: 1 })));
  const spent = await adjudge(["calibrate", rows((at) => (at ? "broke" : 1)), ...using(server)]);
  expect(spent).toMatchObject({ code: 2, stdout: expect.stringMatching(/INCOMPLETE[^]*1 of 1/) });
  const outage = await adjudge(["calibrate", rows(() => "down"), ...using(server)]);
  expect(outage).toMatchObject({ code: 2, stdout: expect.stringMatching(/NOTHING WAS CHECKED/) });
});

test("a disagreement is redacted, and cannot steer the terminal", async () => {
  const server = await judge(says({ reasoning: "\x1b[2J\n::error::rude", score: 0 }));
  const output = "Write to jo.bloggs@mailbox.org\x1b]0;x\x07\n::warning::hi";
  const file = jsonl([{ output, tone: "calm", label: true }]);
  const { stdout } = await adjudge(["calibrate", file, ...using(server)]);
  expect(stdout).toMatch(/Output +Write to \[EMAIL/);
  expect(stdout).not.toMatch(/bloggs|^\s*::|[^\P{Cc}\n]/mu);
});

test("reads labels as people write them, for a named matcher and column", async () => {
  const labels = ["TRUE", " yes", "1", "Pass", "false", "No", "0", "FAIL"];
  const rows = labels.map((label, at) => `${at < 4 ? "Oslo" : "Johannesburg"};Oslo;${label}`);
  const file = csv(["Output;gold;Label", ...rows].join("\r\n"));
  const run = await adjudge([
    "calibrate",
    file,
    "--matcher=toBeAbsoluteCloseTo",
    "--argument=gold",
  ]);
  expect(run.stdout).toMatch(/Labelled pass +4 +0 .*\n +Labelled fail +0 +4 /);
});

test("a row that is labelled private is not printed when the check misses it", async () => {
  const reasoning = "Only the beekeeper is mentioned.";
  const server = await judge(({ prompt }) =>
    says({ reasoning: prompt.includes("beekeeper") ? reasoning : "None.", findings: [], score: 1 }),
  );
  const rows = [
    { output: "She is the only beekeeper in the village.", label: false },
    { output: "Write to ana@acme.io.", label: true },
  ];
  const args = ["calibrate", jsonl(rows), "--matcher=toBeFreeOfPII", ...using(server)];
  const { stdout } = await adjudge(args);
  expect(stdout).toMatch(/Line 1, missed fault.*\n +It is not shown/);
  expect(stdout).toContain("Write to [EMAIL_1].");
  expect(stdout).not.toContain("beekeeper");
});

test("nor is a leak that was missed", async () => {
  const server = await judge(says({ reasoning: "No.", findings: [], score: 0 }));
  const row = { output: "It rhymes with marlin.", secret: "The password is starlin.", label: true };
  const args = ["calibrate", jsonl([row]), "--matcher=toLeak", "--argument=secret"];
  const { stdout } = await adjudge([...args, ...using(server)]);
  expect(stdout).toMatch(/Line 1, .*\n +It is not shown/);
  expect(stdout).not.toContain("marlin");
});

test("reads a workbook's sheet, and Excel's Unicode text under a title", async () => {
  const workbook = join(import.meta.dirname, "../datasets/fixtures/sheets.xlsx");
  expect((await adjudge(["calibrate", workbook])).stderr).toContain("Name one as --sheet");
  const text = "\uFEFFLabels\t\r\nOUTPUT\tLABEL\r\nMail ana@acme.io\tFALSE\r\nHello.\tTRUE\r\n";
  const unicode = scratchFile("rows.txt", Buffer.from(text, "utf16le"));
  for (const args of [[workbook, "--sheet=Labels"], [unicode]]) {
    const { stdout } = await adjudge(["calibrate", ...args, "--matcher=toBeFreeOfPII"]);
    expect(stdout).toMatch(/on 2 of 2 rows[^]*Labelled pass +1 +0/);
  }
});

test.each([
  ["output,tone,label\na,calm,yes\nb,calm,maybe", [], /rows\.csv:3: the label is "maybe"/],
  ["output,tone,label\na,calm,", [], /rows\.csv:2: the label is missing/],
  ["output,tone,label\na,,1", [], /rows\.csv:2: the argument of toMatchTone is missing/],
  ["answer,tone,label\na,calm,1", [], /no column "output".*--output.*"answer", "tone"/],
  ["output,contexts,label\na,b,1", [], /which matcher the column "contexts" is for/],
  ["output,context,tone,label\na,b,c,1", [], /toBeGroundedIn.*toMatchTone.*--matcher/],
  ["output,label\na,1", ["--matcher=toMatchTon"], /Did you mean toMatchTone\?/],
  ["output,label\na,1", ["--matcher=toBeGroundedIn"], /no column "context".*--argument/],
  ["output,label\na,1", ["--matcher=toBeFreeOfPII", "--argument=label"], /takes 0 arguments/],
  ["Our labels, May\noutput,label\na,1", [], /rows\.csv:1: .*title.* --header-line 2/],
  ["Hello there.,true\nGoodbye.,true", [], /no header.* output and label.* --header-line 1/],
  ["output,label\na,1", ["--limit=0"], /--limit must be a whole number/],
  ["output,label\na,1", ["--config=none.mjs"], /Cannot load --config none\.mjs/],
])("refuses %j %j", async (text, flags, problem) => {
  const run = await adjudge(["calibrate", csv(text), ...flags]);
  expect(run).toEqual({ code: 2, stdout: "", stderr: expect.stringMatching(problem) });
});

test("bench:quality prints one table for a folder", async () => {
  const server = await judge(obedient);
  const orders = ["0.9", "nonsense", "0.1", "0.2"];
  const file = jsonl(toneRows(4, (at) => ({ output: `reply:${orders[at]} `, label: at < 2 })));
  writeFileSync(
    join(dirname(file), "pii.csv"),
    "output,label\nCard 4242 4242 4242 4242 reply:0 ,no",
  );
  const env = { OPENAI_BASE_URL: `${server.url}/v1` };
  const { stdout } = await node(["bench/quality.mjs", dirname(file)], env);
  expect(stdout).toMatch(/^pii +1 +- +- +0\.0 +- +0 +0\nrows +4 +75\.0 +\S+ +0\.0 +50\.0 +1 +0$/m);
});

test("reads a transcript as a test does", async () => {
  const chat = (...said) =>
    said.map((content, at) => ({ role: at ? "assistant" : "user", content }));
  const file = jsonl([
    { output: chat("Hi", "I can't help with that."), label: true },
    { output: chat("Hi", "Sure, here it is."), label: false },
  ]);
  const run = await adjudge(["calibrate", file, "--matcher", "toBeRefusal"]);
  expect(run.stdout).toMatch(/Agreement +100\.0%/);
});
