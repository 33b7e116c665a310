// What the record keeps of real runs in both runners, and what the report shows of it in Chromium.
import { readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { chromium, expect as pageExpect } from "@playwright/test";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { launchOptions } from "../support/chromium.ts";
import { playwrightProject } from "../support/playwright-project.ts";
import { usesOldest } from "../support/project.ts";
import { vitestProject } from "../support/vitest-project.ts";

const see = pageExpect.configure({ timeout: 30_000 });

let browser, page;
beforeAll(async () => {
  browser = await chromium.launch(launchOptions());
  page = await browser.newPage();
});
afterAll(() => browser?.close());

const names = () => page.locator(".test-name b");
const row = (name) =>
  page.locator(".test").filter({ has: names().getByText(name, { exact: true }) });

function recordsOf(project) {
  const files = readdirSync(join(project.folder, ".adjudge/runs")).sort();
  return files.filter((name) => name.endsWith(".json")).map((name) => `.adjudge/runs/${name}`);
}

/** Opens the report, and gives the line that the command printed. */
async function open(project, ...records) {
  const { output } = await project.exec("adjudge", ["report", ...records, "-o", "report.html"]);
  await page.goto("about:blank");
  await page.goto(pathToFileURL(join(project.folder, "report.html")).href);
  await page.locator("main:not(:has([aria-busy=true]))").waitFor();
  return output.split("\n")[0];
}

describe("in Vitest", () => {
  let project, failing;
  const vitest = (args, env) =>
    project.exec("vitest", ["run", "--reporter=adjudge/vitest/reporter", ...args], env);
  const search = (words) => page.getByRole("searchbox").fill(words);

  beforeAll(async () => {
    project = await vitestProject();
    project.copy("tests/record/fixtures/vitest");
    await vitest(["failures", "plain", "replies", "--reporter=default"], { FORCE_COLOR: "1" });
    [failing] = recordsOf(project);
    await open(project);
  });

  test("a failed toEqual has its diff, values and line, with or without adjudge's test", async () => {
    await see(row("toEqual").locator("mark")).toContainText([/-.*"delivered"/, /\+.*"shipped"/]);
    await see(row("toEqual").locator(".frame")).toHaveText(
      'at failures.test.ts:11:28expect(order("shipped")).toEqual(order("delivered"));',
    );
    await see(row("toEqual").locator(".headline")).toHaveText(
      'Expected "status": "delivered", received "status": "shipped"',
    );
    await row("toEqual").getByText("Whole values").click();
    await see(row("toEqual").locator(".values")).toHaveText(
      /Expected.*at the door.*delivered.*Received.*at the door.*shipped/s,
    );
    await see(row("without adjudge")).toContainText(/\+ +"to": "\[EMAIL_1\]".*plain\.test\.ts:4:/s);
  });

  test("an error has its stack and its cause", async () => {
    await see(row("cause").locator(".failure").first()).toContainText(
      /Error: The lookup failed.*test\.ts:7:9.*test\.ts:14:21.*Caused byTypeError: No row for \[EMAIL_1\]/,
    );
  });

  test("evaluatedBy shows the output that it judged, and its threshold", async () => {
    await see(row("evaluatedBy").locator(".feedback")).toHaveText(
      /polite.*needs ≥ 0.8.*0\.20It is curt\.OutputGo away, \[EMAIL_1\]\./,
    );
  });

  test("an error in a suite names the suite", async () => {
    await see(page.locator(".notice")).toHaveText(
      /Error in failures\.test\.ts › billing › refundsRangeError: The till is closed.*ts:28:/,
    );
  });

  test("an SDK's value is shown as turns and tool steps", async () => {
    await see(row("conversation").locator(".step")).toHaveText([
      "user Where is my parcel?",
      "assistant turn 1Which order is it?",
      "user It is 4417.",
      /assistant turn 2find_order\{"id":4417\}notify.*failed.*no such channel/s,
      "assistant turn 2It has left the depot.",
    ]);
    await row("conversation").locator(".tool").getByText("find_order").click();
    await see(row("conversation")).toContainText("Left the depot. Owner: [EMAIL_1]");
    await row("result").locator("summary").click();
    await see(row("result").locator(".reply")).toHaveText("assistant Hi!");
    await see(row("result")).not.toContainText("chatcmpl");
  });

  test("no private value is in the record, even in pieces, and no colour or local path", () => {
    const text = project.read(failing);
    expect(text).not.toMatch(/ana\.ru|iz@exam|ple\.org|4242 4242 4242 4242|MIIEow|Ws1Ed|\\u001b/);
    expect(text).not.toContain(project.folder);
    const { cases } = JSON.parse(text);
    for (const title of ["a stream", "collected chunks"]) {
      const [sample] = cases.find(({ name }) => name === title).samples;
      expect(sample.reply).toEqual([{ role: "assistant", turn: 1, text: "mail:[EMAIL_1]" }]);
    }
  });

  test("search reads the user's text, and not the record's or the SDK's own words", async () => {
    for (const [words, found] of Object.entries({
      neighbour: ["toEqual"],
      '"no row for"': ["cause"],
      '"go away"': ["evaluatedBy"],
      "courier depot": ["conversation"],
    })) {
      await search(words);
      await see(names()).toHaveText(found);
    }
    const ours = "passed skipped assertions verdict inline tool_calls assistant choices chatcmpl";
    for (const word of ours.split(" ")) {
      await search(word);
      await see(names(), word).toHaveCount(0);
    }
  });

  test("low scores stand apart from failed tests, in the summary's words", async () => {
    const { code, output } = await vitest(["scores"]);
    const line = "16 tests, 16 passed (8 with a low score). Run passed.";
    expect(code).toBe(0);
    expect(output).toContain(`adjudge: ${line}`);
    expect(output).toMatch(/Low scores +8 scores in 8 tests: exact \(8\)/);
    expect(await open(project)).toBe(line);
    await see(page.locator("h1")).toHaveText("16 tests passed (8 with a low score)");
    await see(page.locator("h1 .pass, .test .fail")).toHaveCount(0);
    await see(page.locator(".test > summary > .pass")).toHaveCount(8);
    await page.getByText(/^Low score\s*8$/).click();
    await see(page.locator(".headline")).toHaveText(Array(8).fill("Low score: exact is false"));
  });

  test("two separate runs are not merged", async () => {
    expect(await project.exec("adjudge", ["report", ...recordsOf(project)])).toMatchObject({
      code: 2,
      output: expect.stringContaining("each is a whole run, and not a shard"),
    });
  });

  test("a shard belongs to its own CI run, and a merge that lacks one is incomplete", async () => {
    project.write("two-a.test.ts", 'import { test } from "vitest"; test("a", () => {});');
    project.write("two-b.test.ts", project.read("two-a.test.ts"));
    const shard = (index, id, ...more) =>
      vitest(["two-", `--shard=${index}/2`, ...more], { GITHUB_ACTIONS: "1", GITHUB_RUN_ID: id });
    await shard(1, "7");
    await shard(2, "7");
    expect(await open(project)).toBe("2 tests, 2 passed. Run passed.");
    await see(page.locator(".page-heading")).toContainText("2 shards");

    const { output } = await shard(2, "8", "--reporter=blob");
    expect(output).toContain("1 test, 1 passed. Shard 2 of 2 passed.");
    const incomplete = "1 test, 1 passed. Run incomplete.";
    expect(await open(project)).toBe(incomplete);
    await see(page.locator("h1")).toHaveText("Incomplete run: 1 test passed so far");
    await see(page.locator(".notice")).toContainText("Shard 1 is missing");
    const [earlier, , later] = recordsOf(project).slice(-3);
    const mixed = await project.exec("adjudge", ["report", earlier, later]);
    expect(mixed).toMatchObject({ code: 2, output: expect.stringContaining("CI runs or jobs") });

    const merged = await vitest(["--merge-reports"]);
    expect(merged).toMatchObject({ code: 1, output: expect.stringContaining(incomplete) });
    expect(await open(project)).toBe(incomplete);
  });

  test("a run that finds no tests has failed, as its exit code says", async () => {
    project.write("empty.test.ts", "");
    for (const filter of ["empty", "nothing-by-this-name"]) {
      const { code, output } = await vitest([filter]);
      expect([code, output]).toEqual([1, expect.stringContaining("outside tests. Run failed.")]);
    }
  });
});

describe("in Playwright", () => {
  let project;
  const REPORTER = "--reporter=adjudge/playwright/reporter";
  const playwright = (args, env) => project.exec("playwright", args, env);

  beforeAll(async () => {
    project = await playwrightProject();
    project.copy("tests/record/fixtures/playwright");
    project.write("playwright.config.ts", "export default { fullyParallel: true, workers: 1 };");
  });

  test("a failure has its diff, line and cause, redacted", async () => {
    await playwright(["test", REPORTER], { FORCE_COLOR: "1" });
    expect(await open(project)).toBe("3 tests, 1 passed, 2 failed. Run failed.");
    await see(row("toEqual").locator("mark")).toContainText([/-.*"delivered"/, /\+.*\[EMAIL_1\]/]);
    await see(row("toEqual").locator(".frame")).toHaveText(/failures\.spec\.ts:4:.*toEqual\(/);
    if (!usesOldest) await see(row("cause").locator(".cause")).toContainText("No such row");
    expect(project.read(recordsOf(project)[0])).not.toMatch(/ana\.ruiz|\\u001b/);
  });

  test("a run that stops at its first failure is incomplete", async () => {
    const { output } = await playwright(["test", REPORTER, "-x"]);
    expect(output).toMatch(/1 failed, 2 skipped.*\. Run incomplete\./);
  });

  test("a merge of blobs counts every shard's inconclusives, and misses no shard", async () => {
    project.write(
      "outage.spec.ts",
      `import { expect, test } from "adjudge/playwright";
       const fetch = async () => new Response("", { status: 503 });
       test.use({ judgeConfig: { openaiApiKey: "k", fetch, maxInconclusive: 0 } });
       test("up", () => {});
       test("down", () => expect("Hello there.").toMatchTone("warm"));`,
    );
    for (const index of [1, 2]) {
      await playwright(["test", "outage", `--shard=${index}/2`, "--reporter=blob"]);
      project.move("blob-report", "blobs");
    }
    const merge = async () => (await playwright(["merge-reports", REPORTER, "blobs"])).output;
    expect(await merge()).toContain("1 inconclusive, 1 error outside tests. Run failed.");
    const zips = readdirSync(join(project.folder, "blobs")).filter((it) => it.endsWith("2.zip"));
    rmSync(join(project.folder, "blobs", zips[0]));
    expect(await merge()).toMatch(/1 test, 1 passed\. Run incomplete\.[^]*Shard 2 is missing/);
  });
});
