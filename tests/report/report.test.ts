// A real sharded run, its report, and Chromium. The command's errors use the same run.
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { chromium, expect as pageExpect } from "@playwright/test";
import { afterAll, afterEach, beforeAll, describe, expect, test } from "vitest";
import { launchOptions } from "../support/chromium.ts";
import { down, says, scores, startJudge } from "../support/judge-server.ts";
import { run } from "../support/project.ts";
import { vitestProject } from "../support/vitest-project.ts";

const see = pageExpect.configure({ timeout: 30_000 });

const MARKUP = '</script><!--<script>window.ran=1</script><img src=x onerror="window.ran=1">';

function answer({ prompt }) {
  const [, output] = /<output-\w+>\n([^]*?)\n<\/output-/.exec(prompt);
  if (output.includes("outage")) return down;
  if (output.includes("bad")) return says({ reasoning: `Rude: ${MARKUP}`, score: 0.699 });
  const claims = [...prompt.matchAll(/<sentence-(\d+)-\w+>\n(.*)/g)].map(([, id, sentence]) => ({
    id: Number(id),
    isClaim: true,
    ...(sentence.includes("60")
      ? { score: 0.1, evidence: ["returned within 30 days"], reasoning: "The policy is stricter." }
      : { score: 1, evidence: ["Shipping costs $5."], reasoning: "Stated." }),
  }));
  return claims.length > 0 ? says({ claims }) : scores(1, { tokens: prompt.length });
}

const trouble = [];
let project, browser, page, written, shards, record;
const report = (...args) => project.exec("adjudge", ["report", ...args]);

beforeAll(async () => {
  const judge = await startJudge(answer);
  [project, browser] = await Promise.all([vitestProject(), chromium.launch(launchOptions())]);
  project.copy("tests/report/fixtures");
  for (const shard of ["1/2", "2/2"]) {
    const args = [
      "run",
      "--reporter=adjudge/vitest/reporter",
      `--shard=${shard}`,
      "--testTimeout=60000",
    ];
    await project.exec("vitest", args, { OPENAI_BASE_URL: `${judge.url}/v1` });
  }
  judge.close();
  const names = readdirSync(join(project.folder, ".adjudge/runs"));
  shards = names.filter((name) => name.endsWith(".json")).map((name) => `.adjudge/runs/${name}`);
  const parts = shards.map((name) => JSON.parse(project.read(name)));
  record = { ...parts[0], shard: undefined, cases: parts.flatMap(({ cases }) => cases) };
  written = await report();

  page = await browser.newPage();
  page.on("request", (request) => request.isNavigationRequest() || trouble.push(request.url()));
  page.on("console", (message) => trouble.push(message.text()));
  page.on("pageerror", (error) => trouble.push(error.message));
});
afterAll(() => browser?.close());

// Every test also checks that the page made no request and logged no error.
afterEach(() => expect(trouble.splice(0)).toEqual([]));

async function open(file = ".adjudge/report/index.html") {
  await page.goto(pathToFileURL(join(project.folder, file)).href);
  await page.locator("main:not(:has([aria-busy=true]))").waitFor();
}

async function openChanged(changes) {
  project.write("changed.json", JSON.stringify({ ...record, ...changes }));
  expect(await report("changed.json", "-o", "out/changed.html")).toMatchObject({ code: 0 });
  return open("out/changed.html");
}

const names = () => page.locator(".test-name b");
const row = (name) =>
  page.locator(".test").filter({ has: page.locator(".test-name b", { hasText: name }) });

describe("the page", () => {
  test("merges the shards, and lists failures, then inconclusives", async () => {
    expect(written.output).toMatch(
      /^68 tests, 61 passed, 5 failed, 1 inconclusive, 1 skipped\. Run failed\.\nfile:/,
    );
    expect(written.code).toBe(0);
    await open();
    await see(page.locator("h1")).toHaveText("5 of 67 tests failed");
    const first = ["returns", "leak", /^markup/, "long", "plain", "busy", "shipping"];
    await see(names().and(page.locator(".test:nth-child(-n+7) b"))).toHaveText(first);
    await see(page.locator(".stat-value")).toHaveText(["92.4%", "5", "1", /^\$0\.0*[1-9]/]);
    await see(row("plain")).toContainText("expected 2 to be 3");
  });

  test("marks claims and leaks in redacted text, beside evidence and reason", async () => {
    await open();
    const returns = row("returns");
    await see(returns.locator("mark")).toHaveText("You may return it within 60 days.");
    await see(returns.locator(".evidence")).toHaveText(/passage 2, line 2.*within 30 days/);
    await see(returns.locator(".verdict")).toContainText("The policy is stricter.");
    await see(row("leak")).toContainText("Write to [EMAIL_2], or to her at [EMAIL_1] today.");
    await see(row("leak").locator("mark, .finding-quote")).toHaveText(["[EMAIL_1]", "[EMAIL_1]"]);
  });

  test("folds a long output around its mark", async () => {
    await open();
    const long = row("long");
    await see(long.locator("mark")).toHaveText("[EMAIL_1]");
    expect((await long.innerText()).length).toBeLessThan(1500);
    await long.getByRole("button", { name: "more characters" }).press("Enter");
    await see(long).toContainText("Start. ".repeat(2000));
  });

  test("keeps markup and bidi controls as text, wherever they are", async () => {
    await openChanged({
      metadata: { [MARKUP]: MARKUP },
      git: { branch: `${MARKUP}\u202e` },
      ci: { provider: "jenkins", url: "javascript:window.ran=1" },
      errors: [{ file: MARKUP, message: `${MARKUP}\u2067` }],
    });
    const markup = row("markup");
    await see(markup.locator(".test-name")).toHaveText(`markup ${MARKUP}⟨U+202E⟩`);
    await see(markup.locator(".reasoning")).toHaveText(`Rude: ${MARKUP}`);
    await see(markup.locator(".score-bar")).toHaveText("0.699");
    await see(page.locator("#app :is(img, script, a)")).toHaveCount(0);
    expect(await page.locator("#app").textContent()).not.toMatch(/[\u202e\u2067]/);
    expect(await page.evaluate("window.ran")).toBeUndefined();
  });

  test("has a policy that refuses any script but its own", async () => {
    const html = project.read(".adjudge/report/index.html");
    project.write("added.html", `${html}<script>window.ran=1</script>`);
    await open("added.html");
    expect(trouble.splice(0)).toEqual([expect.stringContaining("Content Security Policy")]);
    expect(await page.evaluate("window.ran")).toBeUndefined();
    expect(html).toContain("default-src 'none'");
  });

  test("searches, filters and turns pages by keyboard, and keeps the view on reload", async () => {
    await open();
    const { keyboard } = page;
    await page.getByRole("button", { name: "Next" }).press("Enter");
    await see(names()).toHaveCount(18);
    await keyboard.press("/");
    await keyboard.type('STRICTER "60 days"');
    await see(names()).toHaveText(["returns"]);
    await keyboard.type(" nowhere");
    await see(page.getByText("No test matches")).toBeVisible();
    await page.getByRole("button", { name: "Clear filters" }).press("Enter");
    await keyboard.press("Tab");
    await keyboard.press("ArrowRight");
    await keyboard.press("ArrowRight");
    await see(names()).toHaveText(["busy"]);
    await page.waitForURL(/status=inconclusive/);
    await page.reload();
    await see(names()).toHaveText(["busy"]);
    await row("busy").locator("summary").press("Enter");
    await see(row("busy").locator(".verdict")).toContainText(/inconclusive.*503/);
    await see(page.locator(".score-bar")).toHaveCount(0);
  });

  test("a bar of a distribution lists its tests, which sort by score", async () => {
    await open();
    const bars = page.getByRole("toolbar", { name: "length" });
    await bars.getByRole("button", { name: "0 to 6: 5 tests" }).press("ArrowRight");
    await page.keyboard.press("Enter");
    await page.getByLabel("Order").selectOption("Highest score");
    await see(names()).toHaveText([11, 10, 9, 8, 7, 6].map((index) => `row ${index}`));
    await page.getByLabel("File").selectOption("answers.test.ts");
    await see(names()).toHaveCount(0);
  });

  test("fits a phone, and follows the system's theme until told otherwise", async () => {
    await page.setViewportSize({ width: 340, height: 700 });
    await page.emulateMedia({ colorScheme: "dark" });
    await open();
    expect(await page.evaluate("document.documentElement.scrollWidth")).toBe(340);
    await see(page.locator(".top-bar")).toHaveCSS("background-color", "rgb(23, 26, 33)");
    await page.getByRole("button", { name: "Switch theme" }).press("Enter");
    await see(page.locator(".top-bar")).toHaveCSS("background-color", "rgb(255, 255, 255)");
  });

  test("never looks green when nothing ran, nothing was checked or a shard is missing", async () => {
    await openChanged({ cases: [] });
    await see(page.locator("main")).toContainText(/No tests ran.*This run has no tests/);
    await openChanged({ cases: record.cases.filter((c) => c.name === "busy") });
    await see(page.locator("h1")).toHaveText("Nothing was checked");
    const cases = record.cases.filter(({ name }) => name === "shipping");
    await openChanged({ cases, shard: { index: 1, count: 2 } });
    await see(page.locator("main")).toContainText(/Incomplete run.*Shard 2 is missing/);
  });

  test("loads every block of a large run, and notices when one is gone", async () => {
    const passed = record.cases.find(({ name }) => name === "shipping");
    const copy = (_, index) => ({ ...passed, id: `${index}`, name: `copy-${index}.` });
    await openChanged({ cases: Array.from({ length: 1000 }, copy) });
    await page.getByRole("searchbox").fill("copy-999.");
    await see(names()).toHaveText(["copy-999."]);
    const html = project.read("out/changed.html");
    project.write("cut.html", html.slice(0, html.lastIndexOf("<script")));
    await open("cut.html");
    await see(page.locator("main")).toContainText("damaged or cut short");
  });
});

describe("the command", () => {
  test("takes shards by name, in any order", async () => {
    await report(...shards.toReversed(), "--output", "named.html");
    expect(project.read("named.html")).toBe(project.read(".adjudge/report/index.html"));
  });

  test.each([
    [["missing.json"], /Cannot read run records from missing\.json.*reporter writes them/],
    [["damaged.json"], /damaged\.json is not a run record: .*Run the tests again/],
    [["newer.json"], /format version 99.*Upgrade adjudge/],
    [["-o", "newer.json"], /--output must name an \.html file/],
    [["-o", "newer.json/a.html"], /Cannot write .*Name another file/],
  ])("refuses %j with the cause and the fix", async (args, message) => {
    project.write("damaged.json", project.read(shards[0]).slice(0, 500));
    project.write("newer.json", '{ "version": 99 }');
    const refusal = await report("-o", "refused.html", ...args);
    expect(refusal).toMatchObject({ code: 2, output: expect.stringMatching(message) });
    expect(existsSync(join(project.folder, "refused.html"))).toBe(false);
  });

  test("says how to get a first run", async () => {
    project.write("fresh/package.json", "{}");
    const args = [project.scriptOf("adjudge"), "report"];
    const { code, output } = await run("node", args, { cwd: join(project.folder, "fresh") });
    expect(output).toMatch(/no run to report.*--reporter=adjudge\/vitest\/reporter/);
    expect(code).toBe(2);
  });
});
