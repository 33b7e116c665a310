// Builds, then runs every linter and test, and ends with one line of totals. The build runs `tsc`,
// so a type error stops this script before the linters.
//
// With --release it runs the JavaScript tests again, on the build that is released and with the
// oldest supported runners.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { constants, setPriority, tmpdir } from "node:os";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { build } from "./build/index.mjs";
import { setUpChromium } from "./setup/chromium.mjs";
import { announce, npm, root } from "./setup/commands.mjs";
import { setUpModels } from "./setup/models.mjs";
import { setUpNode } from "./setup/node.mjs";
import { setUpRustLinters, WASM_TARGET } from "./setup/rust.mjs";
import { whenChanged } from "./setup/stamps.mjs";

const isRelease = process.argv.includes("--release");
const totals = { passed: 0, failed: 0 };
/** What the stages beside the JavaScript tests have printed. */
const reports = [];

/** A step that breaks without naming a failed test still counts as one failure. */
function tally(succeeded, passed = 0, failed = 0) {
  totals.passed += passed;
  totals.failed += succeeded ? failed : Math.max(failed, 1);
}

/** At a low priority, so that it takes the time in which the JavaScript tests are waiting. */
async function inBackground(name, command, args) {
  const child = spawn(command, args, { cwd: root, stdio: ["ignore", "pipe", "pipe"] });
  setPriority(child.pid, constants.priority.PRIORITY_BELOW_NORMAL);
  const [stdout, stderr, [code]] = await Promise.all([
    text(child.stdout),
    text(child.stderr),
    once(child, "close"),
  ]);
  reports.push(`adjudge: ${name}${code === 0 ? "" : " FAILED"}\n${stderr}${stdout}`.trim());
  return { succeeded: code === 0, stdout };
}

async function lint(name, command, args) {
  tally((await inBackground(name, command, args)).succeeded);
}

async function lintJavaScript() {
  await lint("ESLint", "node", ["node_modules/eslint/bin/eslint.js", "--max-warnings=0"]);
  await lint("Prettier", "node", ["node_modules/prettier/bin/prettier.cjs", "--check", "."]);
}

/** One after another, since Cargo locks its folder. */
async function checkRust() {
  const clippy = ["clippy", "--locked", "--workspace", "--quiet"];
  const wasmOnly = ["--exclude", "adjudge-bindgen", "--target", WASM_TARGET];
  await lint("rustfmt", "cargo", ["fmt", "--all", "--check"]);
  await lint("clippy", "cargo", [...clippy, "--all-targets", "--", "--deny", "warnings"]);
  await lint("clippy for wasm", "cargo", [...clippy, ...wasmOnly, "--", "--deny", "warnings"]);
  const args = ["test", "--locked", "--workspace", "--no-fail-fast", "--quiet"];
  const { succeeded, stdout } = await inBackground("Rust tests", "cargo", args);
  const results = [...stdout.matchAll(/^test result: .* (\d+) passed; (\d+) failed/gm)];
  const sum = (column) => results.reduce((total, result) => total + Number(result[column]), 0);
  tally(succeeded, sum(1), sum(2));
}

async function testJavaScript() {
  announce("JavaScript tests");
  const folder = mkdtempSync(join(tmpdir(), "adjudge-results-"));
  const file = join(folder, "results.json");
  const reporters = ["--reporter=default", "--reporter=json", `--outputFile.json=${file}`];
  const vitest = ["node_modules/vitest/vitest.mjs", "run", ...reporters];
  const env = { ...process.env, ADJUDGE_TEST_RUNNERS: isRelease ? "oldest" : "newest" };
  const [code] = await once(spawn("node", vitest, { cwd: root, env, stdio: "inherit" }), "close");
  const results = existsSync(file) ? JSON.parse(readFileSync(file, "utf8")) : {};
  tally(code === 0, results.numPassedTests, results.numFailedTests);
  rmSync(folder, { recursive: true });
}

/** They are large, so an install from a git URL, which builds the package, does without them. */
function installSdks() {
  return whenChanged("tests/sdks/node_modules/.stamp", ["tests/sdks/package-lock.json"], () => {
    announce("installing the SDKs whose values the tests read");
    npm([
      "ci",
      "--prefix=tests/sdks",
      "--legacy-peer-deps",
      "--ignore-scripts",
      "--loglevel=error",
    ]);
  });
}

await build(isRelease ? "release" : "quick");
setUpChromium();
await installSdks();
setUpRustLinters();
setUpNode();
setUpModels();

await Promise.all([testJavaScript(), ...(isRelease ? [] : [lintJavaScript(), checkRust()])]);

for (const report of reports) console.log(report);
console.log(`${totals.passed} passed, ${totals.failed} failed`);
process.exitCode = totals.failed === 0 ? 0 : 1;
