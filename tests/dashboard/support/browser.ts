import { chromium } from "@playwright/test";
import { afterAll, afterEach, expect } from "vitest";
import { launchOptions } from "../../support/chromium.ts";

/** Gives a function that opens the file's one page, signed in. An error on it fails its test. */
export function sharedBrowser() {
  let browser;
  const problems = [];
  afterEach(() => expect(problems.splice(0)).toEqual([]));
  afterAll(() => browser?.close());
  return async (server) => {
    browser = await chromium.launch(launchOptions());
    const page = await browser.newPage();
    page.on("pageerror", (error) => problems.push(error.message));
    page.on("dialog", (dialog) => problems.push(dialog.message()));
    page.on("console", (line) => {
      if (/Content.Security/i.test(line.text())) problems.push(line.text());
    });
    await page.goto(await server.keys("sign-in"));
    return page;
  };
}
