import { execFileSync } from "node:child_process";
import { mkdtempSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";

const vitest = join(createRequire(import.meta.url).resolve("vitest/package.json"), "../vitest.mjs");

/** Writes a suite. Returns a function that runs it, which must pass, and gives the wall time. */
export function suiteOf(sources, flags = []) {
  const folder = mkdtempSync("suite-");
  // Without one, Vitest would take the checkout's.
  writeFileSync(join(folder, "vitest.config.js"), "export default {};");
  sources.forEach((source, at) => writeFileSync(join(folder, `${at}.test.js`), source));
  return (env) => {
    const start = performance.now();
    const options = { cwd: folder, encoding: "utf8", env: { ...process.env, ...env } };
    execFileSync(process.execPath, [vitest, "run", ...flags], options);
    return performance.now() - start;
  };
}
