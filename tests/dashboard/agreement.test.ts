// Awkward runs through the real runners. The exit code, the summary, the report and the dashboard
// must say the same of each, and the compare page the same as the command.
import { rmSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect as shows } from "@playwright/test";
import { expect, test } from "vitest";
import { down, judge } from "../support/judge-server.ts";
import { playwrightProject } from "../support/playwright-project.ts";
import { vitestProject } from "../support/vitest-project.ts";
import { sharedBrowser } from "./support/browser.ts";
import { sharedDashboard } from "./support/fixture.ts";

let server, page;
const openPage = sharedBrowser();
sharedDashboard(async (started) => {
  server = started;
  page = await openPage(server);
});

const RUNNERS = {
  vitest: {
    create: vitestProject,
    command: "run",
    imports: 'import { describe, expect, logFeedback, test } from "adjudge/vitest";',
    config: (reporter, more) => ({ test: { reporters: [reporter], ...more } }),
  },
  playwright: {
    create: playwrightProject,
    command: "test",
    imports: 'import { expect, test } from "adjudge/playwright";',
    config: (reporter, more) => ({ reporter: [reporter], workers: 1, ...more }),
  },
};

let projects = 0;

/** A project whose reporter uploads to a dashboard project of its own. */
async function setUp(name, files, more = {}) {
  const { create, command, imports, config } = RUNNERS[name];
  const [project, slug] = [await create(), `p${projects++}`];
  const apiKey = await server.createKey(slug);
  const options = { dashboardUrl: server.url, projectSlug: slug, apiKey, batchSize: 7 };
  const reporter = [`adjudge/${name}/reporter`, options];
  project.write(`${name}.config.js`, `export default ${JSON.stringify(config(reporter, more))};`);
  const write = (files) => {
    for (const [file, text] of Object.entries(files)) {
      project.write(`${file}.test.js`, `${imports}\n${text}`);
    }
  };
  write(files);
  return {
    ...project,
    slug,
    write,
    test: (args = [], env = {}) => project.exec(name, [command, ...args], env),
    runs: async () => (await server.view(`/projects/${slug}/runs`)).runs,
  };
}

const heading = () => page.getByRole("heading", { level: 1 });

/** Of the latest run. It leaves the browser on that run's page. */
async function expectReportAndDashboard(project, result, words) {
  const { stdout } = await project.exec("adjudge", ["report", "-o", "report.html"]);
  expect(stdout).toContain(words);
  expect(stdout).toContain(`. Run ${result}.`);
  await page.goto(pathToFileURL(join(project.folder, "report.html")).href);
  await shows(page.getByText(`Run ${result}`, { exact: true })).toBeVisible();
  const shown = () => Promise.all([heading(), page.locator(".stats")].map((it) => it.innerText()));
  const inReport = await shown();

  const [run] = await project.runs();
  expect([run.result, run.words]).toEqual([result, words]);
  await page.goto(server.url);
  const card = page.locator(".project", { has: page.getByText(project.slug, { exact: true }) });
  await shows(card).toContainText(words);
  if (result !== "passed") await shows(card.locator(".badge.pass, svg.pass")).toHaveCount(0);
  await card.getByRole("link", { name: `Last run: ${result}` }).click();
  await shows(page.getByText(`Run ${result}`, { exact: true })).toBeVisible();
  expect(await shown()).toEqual(inReport);
}

async function expectAgreement(project, { code, output }, result, words) {
  expect(output).toContain(`adjudge: ${words}`);
  expect(output).toContain(`. Run ${result}.`);
  if (result !== "incomplete") expect(code, output).toBe(result === "passed" ? 0 : 1);
  await expectReportAndDashboard(project, result, words);
}

async function expectSameComparison(project, base, head, flags = []) {
  const command = await project.exec("adjudge", ["compare", base, head, "--format=json", ...flags]);
  const query = flags.map((flag) => flag.slice(2)).join("&");
  const { comparison } = await server.view(`/projects/${project.slug}/compare?${query}`);
  expect(comparison).toEqual(JSON.parse(command.stdout));
  await page.goto(`${server.url}/projects/${project.slug}/compare?${query}`);
  await shows(page.getByText(comparison.headline)).toBeVisible();
  return comparison;
}

const fifty = (crashing) => `for (let n = 0; n < 50; n++) test("case " + n, async () => {
  if (n < ${crashing}) throw new TypeError("The app crashed.");
  await expect("Lima").toBeAbsoluteCloseTo("Lima");
});`;
const passes = (name) => `test("${name}", () => expect("Lima").toBeAbsoluteCloseTo("Lima"));`;
const fails = (name) => `test("${name}", () => expect(1).toBe(2));`;
const capital = (options) => `const exact = ({ output, expected }) => output === expected;
describe("capitals", { evaluators: [exact], ${options} }, () => {
  test("Peru", { input: "Peru", expected: "Lima" }, () => "Lima");
  test("Chile", { input: "Chile", expected: "Santiago" }, () => "Lima");
});`;

const directed = (lowerIsBetter) =>
  `test("a", () => logFeedback({ key: "k", score: 1, lowerIsBetter: ${lowerIsBetter} }));`;

test.each([
  [
    "vitest",
    "every test throws before its first check",
    { a: fifty(50) },
    "failed",
    "50 tests, 50 failed",
    "The app crashed.",
  ],
  [
    "vitest",
    "a suite misses minScores",
    { a: capital("minScores: { exact: 0.9 }") },
    "failed",
    "2 tests, 2 passed (1 with a low score), 1 error outside tests",
    "minScores",
  ],
  [
    "vitest",
    "a suite misses maxScores",
    { a: capital("maxScores: { exact: { p95: 0.5 } }") },
    "failed",
    "2 tests, 2 passed (1 with a low score), 1 error outside tests",
    "maxScores",
  ],
  [
    "vitest",
    "two files give one key two directions",
    { a: directed(true), b: directed(false) },
    "failed",
    "2 tests, 2 passed (1 with a low score), 1 error outside tests",
    "other feedback says that higher is",
  ],
  [
    "vitest",
    "one evaluator is false",
    { a: capital("") },
    "passed",
    "2 tests, 2 passed (1 with a low score)",
    "With a low score",
  ],
  [
    "vitest",
    "a file fails to load",
    { a: passes("a"), b: 'throw new Error("No fixture.");' },
    "failed",
    "1 test, 1 passed, 1 error outside tests",
    "No fixture.",
  ],
  [
    "vitest",
    "the only file fails to load",
    { a: 'throw new Error("No fixture.");' },
    "failed",
    "0 tests, 1 error outside tests",
    "No fixture.",
  ],
  [
    "vitest",
    "tests are skipped, retried or meant to fail",
    {
      a: `let tries = 0;
      test("flaky", { retry: 1 }, () => expect(tries++).toBe(1));
      test.fails("known", () => expect("Quito").toBeAbsoluteCloseTo("Lima", { threshold: 0 }));
      test.skip("later", () => {});`,
    },
    "passed",
    "3 tests, 2 passed, 1 skipped",
    "2 attempts",
  ],
  [
    "vitest",
    "the judge is down",
    { a: `${passes("a")} test("b", () => expect("Hello there.").toMatchTone("warm"));` },
    "passed",
    "2 tests, 1 passed, 1 inconclusive",
    "1 of 2 tests inconclusive",
  ],
  [
    "playwright",
    "some tests throw",
    { a: fifty(2).replace("50", "5") },
    "failed",
    "5 tests, 3 passed, 2 failed",
    "The app crashed.",
  ],
])("%s: %s", async (runner, _, files, result, words, shown) => {
  const project = await setUp(runner, files);
  const env = { OPENAI_BASE_URL: `${(await judge(down)).url}/v1` };
  await expectAgreement(project, await project.test([], env), result, words);
  await shows(page.getByText(shown).filter({ visible: true }).first()).toBeVisible();
});

// On Windows, one process cannot send Ctrl+C to another.
test.skipIf(process.platform === "win32")("a run that is stopped early is incomplete", async () => {
  const files = {
    a: `${passes("a")} test("b", () => new Promise(() => process.kill(process.ppid, "SIGINT"))); ${passes("c")}`,
  };
  const project = await setUp("playwright", files);
  const run = await project.test();
  expect(run.code).not.toBe(0);
  await expectAgreement(project, run, "incomplete", (await project.runs())[0].words);
});

test("20 of 50 tests that throw before their first check fail the run, and are a regression", async () => {
  const project = await setUp("vitest", { a: fifty(0) });
  await project.test();
  project.move(".adjudge/runs", "base");
  project.write({ a: fifty(20) });
  await expectAgreement(project, await project.test(), "failed", "50 tests, 30 passed, 20 failed");
  const comparison = await expectSameComparison(project, "base", ".adjudge/runs");
  expect(comparison).toMatchObject({ outcome: "regression", missing: [] });
  expect(comparison.newlyFailing).toHaveLength(20);
  await expectSameComparison(project, "base", ".adjudge/runs", ["--fail-on=any"]);
});

test("an evaluatedBy failure shows its output, and no threshold that nobody set", async () => {
  const project = await setUp("vitest", {
    a: `const brief = ({ output }) => output.length < 5;
    test("reply", () => expect("A long and winding reply.").evaluatedBy(brief));`,
  });
  await expectAgreement(project, await project.test(), "failed", "1 test, 1 failed");
  await shows(
    page.getByText("A long and winding reply.").filter({ visible: true }).first(),
  ).toBeVisible();
  await shows(page.locator("main")).not.toContainText("≥ 0");
});

const spending = (times) => `describe("agent", { maxScores: { latency_ms: { p95: 3000 } } }, () => {
  for (let n = 0; n < 12; n++) test("case " + n, () => logFeedback([
    { key: "latency_ms", score: (1000 + 100 * n) * ${times} },
    { key: "cost", score: 0.00004 * ${times} },
    { key: "toxicity", score: n === 3 ? 0.9 : 0, ...(n === 11 && { lowerIsBetter: true }) },
    { key: "accuracy", score: 0.8 },
  ]));
});`;

test("amounts and lower-is-better scores read rightly in every view", async () => {
  const project = await setUp("vitest", { a: spending(1) });
  const first = await project.test();
  expect(first.output).toMatch(/cost +0\.000040 +12 .*lower is better\n +latency_ms +1,550 /);
  await expectAgreement(project, first, "passed", "12 tests, 12 passed (1 with a low score)");
  await shows(page.locator(".key", { hasText: "cost" }).locator(".axis")).toContainText("0.00004");
  project.move(".adjudge/runs", "base");
  project.write({ a: spending(2) });
  await project.test();
  const { keys, headline } = await expectSameComparison(project, "base", ".adjudge/runs");
  const worse = keys.filter(({ result }) => result === "regression").map(({ key }) => key);
  expect(worse).toEqual(["cost", "latency_ms"]);
  expect(headline).toContain("1 new error outside tests");
  await shows(page.getByText("+0.000040", { exact: true })).toBeVisible();

  const { total } = await server.view(`/projects/${project.slug}`);
  expect(total).toMatchObject({ evaluations: 48, low: 2, mean: expect.closeTo(0.8) });
  await page.goto(`${server.url}/projects/${project.slug}`);
  const chart = (name) => page.locator(".panel", { hasText: `Mean ${name} (lower is better)` });
  await shows(chart("latency_ms")).toContainText("3,100");
  await shows(chart("cost")).toContainText("0.00008");
});

const inCi = (id) => ({
  CI: "true",
  GITHUB_ACTIONS: "true",
  GITHUB_RUN_ID: id,
  GITHUB_RUN_ATTEMPT: "1",
  GITHUB_SHA: "abc1234",
});

test.each(["vitest", "playwright"])(
  "%s: shards are one run, whichever ends last",
  async (runner) => {
    const project = await setUp(runner, { a: passes("a"), b: passes("b") });
    await project.test(["--shard=2/2"], inCi("1"));
    await expectReportAndDashboard(project, "incomplete", "1 test, 1 passed");
    await shows(page.getByText("Shard 1 is missing")).toBeVisible();
    await project.test(["--shard=1/2"], inCi("1"));
    expect(await project.runs()).toMatchObject([{ result: "passed", shards: [2, 2] }]);
    project.move(".adjudge/runs", "base");

    project.write({ a: fails("a"), b: fails("b") });
    expect((await project.test(["--shard=1/2"], inCi("2"))).code).toBe(1);
    project.write({ a: passes("a"), b: passes("b") });
    expect((await project.test(["--shard=2/2"], inCi("2"))).code).toBe(0);
    await expectReportAndDashboard(project, "failed", "2 tests, 1 passed, 1 failed");
    expect(await project.runs()).toHaveLength(2);
    const comparison = await expectSameComparison(project, "base", ".adjudge/runs");
    expect(comparison).toMatchObject({ pairedCases: 2, missing: [], added: [] });
  },
);

test("a merge that lacks a shard is incomplete", async () => {
  const project = await setUp("vitest", { a: passes("a"), b: passes("b") });
  await project.test(["--shard=1/2", "--reporter=blob"]);
  rmSync(join(project.folder, ".adjudge"), { recursive: true, force: true });
  await expectAgreement(
    project,
    await project.test(["--merge-reports"]),
    "incomplete",
    "1 test, 1 passed",
  );
});
