// Builds, then runs every linter and test, and ends with one line of totals.
// The build runs `tsc`, so a type error stops this script before the linters.
import "./build.mjs";
import { spawnSync } from "node:child_process";
import { existsSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setUpChromium } from "./setup/chromium.mjs";
import { announce, attempt, root, run } from "./setup/commands.mjs";
import { setUpNode } from "./setup/node.mjs";
import { setUpRustLinters, WASM_TARGET } from "./setup/rust.mjs";

const totals = { passed: 0, failed: 0 };

/** A step that breaks without naming a failed test still counts as one failure. */
function tally(succeeded, passed = 0, failed = 0) {
  totals.passed += passed;
  totals.failed += succeeded ? failed : Math.max(failed, 1);
}

function lint(name, command, args) {
  announce(name);
  tally(attempt(command, args));
}

function testRust() {
  announce("Rust tests");
  const args = ["test", "--locked", "--workspace", "--no-fail-fast", "--quiet"];
  const options = { cwd: root, encoding: "utf8", stdio: ["ignore", "pipe", "inherit"] };
  const { status, stdout } = spawnSync("cargo", args, options);
  console.log(stdout);
  const results = [...stdout.matchAll(/^test result: .* (\d+) passed; (\d+) failed/gm)];
  const sum = (column) => results.reduce((total, result) => total + Number(result[column]), 0);
  tally(status === 0, sum(1), sum(2));
}

function testJavaScript() {
  announce("JavaScript tests");
  const folder = mkdtempSync(join(tmpdir(), "adjudge-results-"));
  const file = join(folder, "results.json");
  const reporters = ["--reporter=default", "--reporter=json", `--outputFile.json=${file}`];
  const vitest = ["node_modules/vitest/vitest.mjs", "run", ...reporters];
  const succeeded = attempt("node", vitest, { stdio: "inherit" });
  const results = existsSync(file) ? JSON.parse(readFileSync(file, "utf8")) : {};
  tally(succeeded, results.numPassedTests, results.numFailedTests);
  rmSync(folder, { recursive: true });
}

setUpChromium();
setUpRustLinters();
setUpNode();
run("node", ["pkg/js/cli/main.js", "models", "pull"]);

const clippy = ["clippy", "--locked", "--workspace", "--quiet"];
const wasmOnly = ["--exclude", "adjudge-bindgen", "--target", WASM_TARGET];
lint("rustfmt", "cargo", ["fmt", "--all", "--check"]);
lint("clippy", "cargo", [...clippy, "--all-targets", "--", "--deny", "warnings"]);
lint("clippy for wasm", "cargo", [...clippy, ...wasmOnly, "--", "--deny", "warnings"]);
lint("ESLint", "node", ["node_modules/eslint/bin/eslint.js", "--max-warnings=0"]);
lint("Prettier", "node", ["node_modules/prettier/bin/prettier.cjs", "--check", "."]);
testRust();
testJavaScript();

console.log(`${totals.passed} passed, ${totals.failed} failed`);
process.exit(totals.failed === 0 ? 0 : 1);
