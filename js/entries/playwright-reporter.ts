// `adjudge/playwright/reporter`
export { default, type ReporterOptions } from "../runners/playwright/reporter.js";
