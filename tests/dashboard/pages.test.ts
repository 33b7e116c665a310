import { chromium, expect as shows } from "@playwright/test";
import { afterAll, afterEach, expect, test } from "vitest";
import { launchOptions } from "../support/chromium.ts";
import { sharedDashboard } from "./support/fixture.ts";
import { evaluation, evaluations, payload } from "./support/payloads.mjs";

const MARKUP = `</script><img src=x onerror="alert(1)"><b id="made">\u202e`;
const hostile = payload(
  "markup",
  [
    evaluation({
      ...Object.fromEntries(
        ["test_name", "input_text", "context_text", "reasoning", "judge_model"].map((name) => [
          name,
          MARKUP,
        ]),
      ),
      result: "fail",
      adjudge: { matcher: MARKUP, suite: ["long".repeat(50)], findings: [{ quote: MARKUP }] },
    }),
  ],
  {
    branch: MARKUP,
    commit_sha: MARKUP,
    ci_run_url: "javascript:alert(1)",
    metadata: { [MARKUP]: MARKUP },
  },
);

let server, key, browser, page;
const problems = [];
sharedDashboard(async (started) => {
  server = started;
  await server.ingest(await server.createKey("markup"), hostile);
  key = await server.createKey("bot");
  browser = await chromium.launch(launchOptions());
  page = await browser.newPage();
  page.on("pageerror", (error) => problems.push(error.message));
  page.on("dialog", (dialog) => problems.push(dialog.message()));
  page.on("console", (line) => /Content.Security/i.test(line.text()) && problems.push(line.text()));
  await page.goto(await server.keys("sign-in"));
});
afterEach(() => expect(problems.splice(0)).toEqual([]));
afterAll(() => browser?.close());

const link = (name) => page.getByRole("link", { name });

test("an empty project says how to connect", async () => {
  await link("bot").press("Enter");
  await shows(page.getByText(`dashboardUrl: "${server.url}"`)).toBeVisible();
  await link("Compare").press("Enter");
  await shows(page.getByText("A comparison needs two runs")).toBeVisible();
});

test("the keyboard leads from a trend to a run, a test's history and a comparison", async () => {
  const worse = (index) =>
    index < 20 ? { score: 0.2, result: "fail", reasoning: "Invented." } : {};
  await server.ingest(key, payload("bot", evaluations(30), { branch: "main" }));
  const run = { branch: "fix", started_at: "2026-03-02T10:00:00Z" };
  await server.ingest(key, payload("bot", evaluations(30, worse), run));

  await page.goto(`${server.url}/projects/bot`);
  await page.getByRole("radio", { name: "By check" }).press("ArrowRight");
  await shows(page.getByRole("row", { name: /^fix 33.3%/ })).toBeVisible();
  await shows(page.getByRole("radio", { name: "By branch" })).toBeFocused();
  await page.goBack();
  await shows(page.getByRole("row", { name: /^toBeGroundedIn 66.6%/ })).toBeVisible();

  await page.getByRole("application").first().press("Enter");
  await shows(page.getByText("Invented.").first()).toBeVisible();
  await page.getByRole("searchbox").pressSequentially("test 17");
  await shows(page.locator(".result")).toHaveCount(1);
  await page.reload();
  await link("This test's history").press("Enter");
  await shows(page.getByText("failed in 1 of the 2 runs shown")).toBeVisible();

  await link("Compare").press("Enter");
  await shows(page.getByRole("row", { name: /^toBeGroundedIn regression/ })).toBeVisible();
  await shows(link(/test 0$/)).toBeVisible();
  await shows(page.getByText("toBeGroundedIn: Invented.").first()).toBeVisible();
});

test("a threshold saved on the page is what reporters then fetch", async () => {
  await page.goto(`${server.url}/projects/bot/thresholds`);
  await page.getByLabel("toMatchTone").fill("0.85");
  await page.keyboard.press("Enter");
  await shows(page.getByRole("status")).toContainText("Saved");
  const { data } = await server.api("/projects/bot/thresholds", key);
  expect(data).toMatchObject({ sentiment: 0.85, pii: 0.7 });
  await page.reload();
  await shows(page.getByLabel("toMatchTone")).toHaveValue("0.85");
});

test("markup stays text on every page, and no page is wider than a phone", async () => {
  const earlier = payload("markup", [{ ...hostile.evaluations[0], result: "pass" }], {
    started_at: "2026-02-01T10:00:00Z",
  });
  await server.ingest(await server.createKey("markup"), earlier);
  await page.setViewportSize({ width: 375, height: 700 });
  const paths = ["", "?split=branch", "/runs", `/runs/${hostile.run_id}`, "/tests/1", "/compare"];
  for (const path of ["/", ...paths.map((it) => `/projects/markup${it}`)]) {
    await page.goto(server.url + path);
    await shows(page.locator("main"), path).toContainText('<b id="made">⟨U+202E⟩');
    await shows(page.locator("img, #made, a:not([href^='/'], [href^=http])")).toHaveCount(0);
    expect(await page.evaluate("document.documentElement.scrollWidth"), path).toBe(375);
  }
});

test("signing out ends the session", async () => {
  const [{ name, value }] = await page.context().cookies();
  await page.getByRole("button", { name: "Sign out" }).press("Enter");
  await shows(page.getByText("This browser is not signed in.")).toBeVisible();
  const reused = await fetch(server.url, { headers: { cookie: `${name}=${value}` } });
  expect(reused.status).toBe(401);
});
