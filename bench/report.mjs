// Times the report of a large run: node bench/report.mjs [CASES] [FILE.html]
// Each case has three checks and its own texts, drawn from the words of bench/everyday.
import { mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { chromium } from "@playwright/test";
import { check } from "adjudge";
import { launchOptions } from "../tests/support/chromium.ts";

const size = Number(process.argv[2] ?? 10_000);
const folder = mkdtempSync(join(tmpdir(), "adjudge-bench-"));
const [record, html] = [join(folder, "run.json"), resolve(process.argv[3] ?? `${folder}/run.html`)];

const words = readFileSync(new URL("everyday/grounded.jsonl", import.meta.url), "utf8").match(
  /\b[a-z]+\b/g,
);
let seed = 1;
const random = () => (seed = (seed * 48271) % 2147483647) / 2147483647;
const text = (length) =>
  `${Array.from({ length }, () => words[Math.floor(random() * words.length)]).join(" ")}.`;
const template = { ...check("a").toBeRelativeCloseTo("a"), edits: undefined, threshold: 0.7 };

function assertion(matcher, claims, given) {
  const score = 1 - random() ** 12 * random();
  const pass = score >= template.threshold;
  const output = claims.join(" ");
  const parts = (given.context ? claims : []).map((quote, index) => ({
    kind: "claim",
    quote,
    start: output.indexOf(quote),
    end: output.indexOf(quote) + quote.length,
    pass: pass || index !== 1,
    score: index === 1 ? score : 1,
    evidence: {
      quote: given.context[index].slice(0, 80),
      passage: index,
      line: 1,
      start: 0,
      end: 80,
    },
    reason: text(12),
  }));
  const findings = parts.filter((part) => !part.pass);
  const result = { pass, outcome: pass ? "pass" : "fail", score, reasoning: text(20) };
  const verdict = { ...template, ...result, judge: "a-model", parts, findings };
  return { matcher, kind: matcher, negated: false, output, arguments: given, verdict };
}

function testCase(_, index) {
  const claims = [text(20), text(20), text(20)];
  const assertions = [
    assertion("toBeGroundedIn", claims, { context: [text(80), text(80), text(80)] }),
    assertion("toMatchTone", claims, { tone: "helpful" }),
    assertion("toBeFreeOfPII", claims, {}),
  ];
  const failures = assertions.filter(({ verdict }) => !verdict.pass);
  const status = failures.length > 0 ? "failed" : "passed";
  return {
    id: `${index}`,
    file: `suite-${index % 40}.test.ts`,
    suite: [],
    name: `${index}: ${text(5)}`,
    status,
    errors: failures.map(({ matcher }) => ({ message: `expect(received).${matcher}()` })),
    attempts: 1,
    cost: { usd: 0.0012, inputTokens: 1200, outputTokens: 150, unpriced: 0 },
    durationMs: random() * 3000,
    input: text(15),
    samples: [{ status, outputs: [], assertions, feedback: [] }],
  };
}

/** `cpu` gives milliseconds of processor time, which other load on the machine does not change. */
async function time(label, cpu, action) {
  const [busy, start] = [await cpu(), performance.now()];
  await action();
  const elapsed = Math.round(performance.now() - start);
  console.log(`${label.padEnd(22)}${elapsed} ms, CPU ${Math.round((await cpu()) - busy)} ms`);
}

const now = new Date().toISOString();
const head = { version: 1, id: "bench", startedAt: now, finishedAt: now, interrupted: false };
const rest = { runner: { name: "bench", version: "1" }, metadata: {}, errors: [] };
const cases = Array.from({ length: size }, testCase);
writeFileSync(record, JSON.stringify({ ...head, ...rest, cases }));
cases.length = 0;

const ownCpu = () => (process.cpuUsage().user + process.cpuUsage().system) / 1000;
process.argv.splice(2, Infinity, "report", record, "-o", html);
await time("write", ownCpu, () => import("../pkg/js/cli.js"));
const megabytes = (file) => `${(statSync(file).size / 1e6).toFixed(1)} MB`;
console.log(`record ${megabytes(record)}, report ${megabytes(html)}`);

const browser = await chromium.launch(launchOptions());
const page = await browser.newPage();
const devtools = await page.context().newCDPSession(page);
await devtools.send("Performance.enable");
async function pageCpu() {
  const { metrics } = await devtools.send("Performance.getMetrics");
  return metrics.find(({ name }) => name === "ProcessTime").value * 1000;
}
const painted = (selector) =>
  page.evaluate(async (selector) => {
    const frame = () => new Promise((done) => globalThis.requestAnimationFrame(done));
    while (!globalThis.document.querySelector(selector)) await frame();
    await frame();
  }, selector);
// The first navigation to a file may change the page's process, and with it the CPU's clock.
await page.goto(pathToFileURL(folder).href);
await time("show the failures", pageCpu, async () => {
  await page.goto(pathToFileURL(html).href);
  await painted(".test");
});
await time("load the rest", pageCpu, () => painted("[aria-busy=false]"));
const views = {
  "first search": "search=refund",
  "next search": "search=refund+days",
  filter: "status=passed",
  sort: "key=toMatchTone&order=lowest",
  "turn a page": "page=2",
};
for (const [label, view] of Object.entries(views)) {
  await time(label, pageCpu, async () => {
    await page.evaluate(`new Promise((done) => {
      addEventListener("hashchange", done);
      location.hash = "${view}";
    })`);
    await painted(".test");
  });
}
await browser.close();
rmSync(folder, { recursive: true });
