// Times whole Vitest runs of 1,000 passing edit assertions against the same files with `toBe`.
// Usage: node bench/vitest.mjs [ROUNDS]
import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";

const ROUNDS = Number(process.argv[2] ?? 7);
const TARGET = 1.2;
const checkout = join(import.meta.dirname, "..");
const folder = join(checkout, "target/bench-vitest");

const LOOP = "for (let i = 0; i < 1000; i++)";
const SHAPES = {
  "1,000 tests": (assertion) => `${LOOP} test("case " + i, () => { ${assertion} });`,
  "one test": (assertion) => `test("all", () => { ${LOOP} ${assertion} });`,
};
const MATCHERS = ["toBe", "toBeRelativeCloseTo"];

function time(shape, matcher) {
  const text = '"Your parcel " + i + " is on its way and arrives on Friday."';
  const tests = SHAPES[shape](`expect(${text}).${matcher}(${text});`);
  writeFileSync(
    join(folder, "a.test.js"),
    `import { expect, test } from "adjudge/vitest";${tests}`,
  );
  const started = performance.now();
  const vitest = join(checkout, "node_modules/vitest/vitest.mjs");
  execFileSync(process.execPath, [vitest, "run"], { cwd: folder });
  return performance.now() - started;
}

mkdirSync(folder, { recursive: true });
// As an installed package is: loaded by Node, not through Vite.
const config = "export default { test: { server: { deps: { external: [/\\/pkg\\//] } } } };";
writeFileSync(join(folder, "vitest.config.js"), config);

for (const shape in SHAPES) {
  const rounds = Array.from({ length: ROUNDS }, () => MATCHERS.map((each) => time(shape, each)));
  const [plain, ours] = MATCHERS.map((_, at) => Math.min(...rounds.map((round) => round[at])));
  const ratio = ours / plain;
  console.log(`${shape}: ${ours.toFixed(0)} ms against ${plain.toFixed(0)}, ${ratio.toFixed(2)}x`);
  if (ratio > TARGET) process.exitCode = 1;
}
