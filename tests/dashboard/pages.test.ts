import { expect as shows } from "@playwright/test";
import { expect, test } from "vitest";
import { sharedBrowser } from "./support/browser.ts";
import { sharedDashboard } from "./support/fixture.ts";
import { evaluation, evaluations, payload } from "./support/payloads.mjs";
import { record, testCase, testCases } from "./support/payloads.mjs";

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

let server, key, page;
const openPage = sharedBrowser();
sharedDashboard(async (started) => {
  server = started;
  await server.ingest(await server.createKey("markup"), hostile);
  key = await server.createKey("bot");
  page = await openPage(server);
});

const open = (path) => page.goto(`${server.url}/projects/${path}`);
const button = (name) => page.getByRole("button", { name, exact: true });
const onDay = (day) => `2026-03-${String(day).padStart(2, "0")}T10:00:00.000Z`;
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
  await shows(page.getByRole("row", { name: /^toBeGroundedIn 66.7%/ })).toBeVisible();

  await page.getByRole("application").first().press("Enter");
  await shows(page.getByText("Invented.", { exact: true }).first()).toBeVisible();
  await page.getByRole("searchbox").pressSequentially("test 17");
  await shows(page.locator(".test")).toHaveCount(1);
  await page.getByText("A test's history").press("Enter");
  await page.getByLabel("Find a test").pressSequentially("test 17");
  await link("test 17").press("Enter");
  await shows(page.getByText("failed in 1 of the 1 run shown")).toBeVisible();

  await link("Compare").press("Enter");
  await shows(page.getByRole("row", { name: /^toBeGroundedIn regression/ })).toBeVisible();
  await shows(link(/test 0$/).first()).toBeVisible();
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

test("a threshold typed during a save is neither lost nor called saved", async () => {
  await open("bot/thresholds");
  const { promise: held, resolve: release } = Promise.withResolvers();
  await page.route("**/thresholds", (route) => held.then(() => route.continue()), { times: 1 });
  await page.getByLabel("toMatchTone").fill("0.6");
  await page.keyboard.press("Enter");
  await shows(page.getByRole("status")).toHaveText("Saving…");
  await page.getByLabel("toBeFreeOfPII").fill("0.95");
  const saved = page.waitForResponse((it) => it.url().endsWith("/thresholds") && it.ok());
  release();
  await saved;
  // The page has read that answer by the time it has another.
  await page.evaluate("fetch(location.href).then(() => {})");
  await shows(page.getByRole("status")).toHaveText("There are unsaved changes.");
  await button("Save thresholds").click();
  await shows(page.getByRole("status")).toContainText("Saved");
  const { data } = await server.api("/projects/bot/thresholds", key);
  expect(data).toMatchObject({ sentiment: 0.6, pii: 0.95 });
});

test("the arrow keys move a threshold by a hundredth, within 0 to 1", async () => {
  await open("bot/thresholds");
  const field = page.getByLabel("toSemanticMatch");
  for (const [from, arrow, to] of [
    ["", "Up", "0.71"],
    ["0.855", "Down", "0.845"],
    ["1", "Up", "1"],
  ]) {
    await field.fill(from);
    await field.press(`Arrow${arrow}`);
    await shows(field).toHaveValue(to);
  }
});

test("a run of checks says so, and one that lacks a batch is never green", async () => {
  const { key, send } = await server.project("partial");
  const [checks, whole] = [payload("partial"), record(testCases(5), { startedAt: onDay(2) })];
  await server.ingest(key, checks);
  await send(whole, 0, 2);
  await open(`partial/runs/${checks.run_id}`);
  await shows(page.getByText("This run holds checks only")).toBeVisible();
  await open(`partial/runs/${whole.id}`);
  await shows(page.getByRole("heading", { level: 1 })).toContainText("Incomplete run");
  await shows(page.getByText("3 tests still to arrive.")).toBeVisible();
  for (const path of ["partial", "partial/runs", "partial/compare"]) {
    await open(path);
    await shows(page.locator("main")).toContainText("incomplete");
    await shows(page.locator("main .pass")).toHaveCount(0);
  }
});

test("the oldest run is never compared backwards, and an incomplete one is no base", async () => {
  const { send, view } = await server.project("order");
  const runs = [1, 2, 3].map((day) =>
    record(undefined, { startedAt: onDay(day), interrupted: day === 2 }),
  );
  for (const run of runs) await send(run);
  expect((await view("/compare")).base.id).toBe(runs[0].id);
  await open(`order/runs/${runs[0].id}`);
  await shows(button("Delete this run")).toBeVisible();
  await shows(link("Compare with the run before")).toHaveCount(0);
  await open(`order/compare?head=${runs[0].id}`);
  await shows(page.getByText("No run is older than this one")).toBeVisible();
  await page.getByLabel("The base run").selectOption(runs[2].id);
  await page.getByText("Options").click();
  await page.getByLabel("Ignore").fill("toBeGroundIn");
  await button("Apply").click();
  await shows(page.getByRole("note")).toContainText("toBeGroundedIn");
});

test("trends draw every failing kind and branch, however many there are", async () => {
  const { key } = await server.project("many");
  for (let index = 0; index < 12; index++) {
    const fields = { adjudge: { matcher: `kind${index}` }, result: index ? "pass" : "fail" };
    const run = { branch: `branch${index}`, started_at: onDay(index + 1) };
    await server.ingest(
      key,
      payload(
        "many",
        evaluations(index + 1, () => fields),
        run,
      ),
    );
  }
  for (const query of ["", "by=day", "split=branch", "split=branch&by=day"]) {
    await open(`many?${query}`);
    await shows(page.locator("figcaption").first()).toContainText(/(kind|branch)0/);
    await shows(page.getByRole("row")).toHaveCount(13);
  }
});

test("a card leads to its failed run, a title is found as shown, and a history keeps to one branch", async () => {
  const { send } = await server.project("branches");
  const cases = (score) => [testCase("late return", { score }), testCase("other")];
  await send(record(cases(0.1), { branch: "fix", startedAt: onDay(1) }));
  for (const day of [2, 3])
    await send(record(cases(0.9), { branch: "main", startedAt: onDay(day) }));
  await page.goto(server.url);
  await link("On fix: failed").click();
  await page.getByRole("searchbox").fill(await page.locator(".test-name").first().innerText());
  await shows(page.getByText("1 of 2 tests", { exact: true })).toBeVisible();

  await page.getByText("A test's history").click();
  await page.getByLabel("Find a test").fill("returns › late return");
  await link("returns › late return").click();
  await shows(page.getByText("failed in 1 of the 1 run shown")).toBeVisible();
  await page.getByLabel("Branch").selectOption("main");
  await shows(page.getByText("failed in 0 of the 2 runs shown")).toBeVisible();
});

test("an owner deletes a run, sets how long runs are kept, and deletes the project", async () => {
  const { send, view } = await server.project("tidy");
  const runs = [record(), record()];
  for (const run of runs) await send(run);
  await open(`tidy/runs/${runs[0].id}`);
  await button("Delete this run").click();
  await button("Cancel").press("Enter");
  expect((await view("/runs")).runs).toHaveLength(2);
  await button("Delete this run").click();
  await button("Delete").click();
  await shows(page.getByRole("row")).toHaveCount(2);

  await link("Settings").click();
  await page.getByLabel("Days to keep").fill("30");
  await button("Save").click();
  await shows(page.getByText("Saved.")).toBeVisible();
  expect((await view("/runs")).runs).toEqual([]);

  await button("Delete this project").click();
  await button("Delete").click();
  await shows(page.getByText("Type the project's name")).toBeVisible();
  await page.getByLabel("to confirm").fill("tidy");
  await button("Delete").click();
  await shows(link("bot")).toBeVisible();
  await shows(link("tidy")).toHaveCount(0);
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

test("a sign-out that fails says so", async () => {
  for (const fail of [(route) => route.abort(), (route) => route.fulfill({ status: 502 })]) {
    await page.goto(server.url);
    await page.route("**/sign-out", fail, { times: 1 });
    await button("Sign out").click();
    await shows(page.getByRole("alert")).toContainText("Not signed out");
  }
});

test("signing out ends the session", async () => {
  const [{ name, value }] = await page.context().cookies();
  await page.getByRole("button", { name: "Sign out" }).press("Enter");
  await shows(page.getByText("This browser is not signed in.")).toBeVisible();
  const reused = await fetch(server.url, { headers: { cookie: `${name}=${value}` } });
  expect(reused.status).toBe(401);
});
