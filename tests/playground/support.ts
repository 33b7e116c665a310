import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { chromium, expect } from "@playwright/test";
import { afterAll, beforeAll, onTestFinished } from "vitest";
import { launchOptions } from "../support/chromium.ts";
import { checkout } from "../support/project.ts";

export const CLI = join(checkout, "pkg/js/cli.js");

/** Playwright's own `expect`, which waits for the page. */
export const eventually = expect.configure({ timeout: 30_000 });

export async function serve(args = [], env = {}) {
  const child = spawn(process.execPath, [CLI, "playground", "--port=0", ...args], {
    env: { ...process.env, ...env },
    stdio: ["ignore", "pipe", "inherit"],
  });
  const [line] = await once(child.stdout, "data");
  return { url: /http\S+/.exec(line)[0], close: () => void child.kill() };
}

function controls(page) {
  const panel = page.locator("section", { has: page.getByRole("heading", { name: "Verdict" }) });
  const button = (name) => page.getByRole("button", { name });
  const choose = (name) => page.getByRole("radio", { name, exact: true }).check();
  const fill = (label, text) =>
    page.getByLabel(label, { exact: true }).and(page.locator(":not([type=radio])")).fill(text);
  return {
    page,
    panel,
    button,
    choose,
    fill,
    outcome: page.getByRole("status", { name: "Outcome" }),
    marks: panel.locator("mark"),
    settled: () => eventually(panel.locator("[aria-busy=false]")).toBeVisible(),
    async useServer(url, key = "") {
      await choose("Your server");
      await fill("Base URL", url);
      await fill("API key", key);
    },
    async copy(runner) {
      await choose(runner);
      await button("Copy as test").click();
      await eventually(page.getByText("Copied", { exact: true })).toBeVisible();
      return page.evaluate("navigator.clipboard.readText()");
    },
  };
}

/** Starts the command and a browser for this file. `open` gives a page with storage of its own. */
export function usePlayground() {
  let browser, server;
  beforeAll(async () => {
    [browser, server] = await Promise.all([chromium.launch(launchOptions()), serve()]);
  });
  afterAll(() => Promise.all([browser?.close(), server?.close()]));

  return async function open(url = server.url, options = {}) {
    const permissions = ["clipboard-read", "clipboard-write"];
    const context = await browser.newContext({ permissions, ...options });
    const page = await context.newPage();
    const [requests, errors] = [[], []];
    context.on(
      "request",
      (request) => request.url().startsWith("http") && requests.push(request.url()),
    );
    page.on("pageerror", (error) => errors.push(error));
    onTestFinished(async ({ task }) => {
      if (task.result?.state === "fail") console.error(await page.locator("main").innerText());
      await context.close();
      expect(errors).toEqual([]);
    });
    await page.goto(url);
    return { ...controls(page), requests };
  };
}
