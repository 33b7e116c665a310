// `adjudge/playwright/fixtures`: Playwright's `test` with our options, and no matchers.
import "./wiring/playwright-adapter.js";

export * from "../runners/playwright/fixtures.js";
