// Run with `npx playwright test`. Set CHROMIUM to use a browser that is already installed.
import { defineConfig } from "@playwright/test";

export default defineConfig({
  use: { launchOptions: { executablePath: process.env.CHROMIUM } },
  reporter: [["list"], ["html", { open: "never" }], ["adjudge/playwright/reporter"]],
});
