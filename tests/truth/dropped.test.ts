import { expect, test } from "vitest";
import { dropsAsyncCallback } from "../../js/assert/dropped.ts";

const inTest = (code) => `test("a", async () => {\n  const rows = load()\n  ${code}\n});`;

test.each([
  "rows.forEach(async (row) => {})",
  "rows.map(async (row) => {})",
  "[{ a: 1 }].map(async (row) => {})",
  "// await later\n  rows\n    .filter((row) => row.on)\n    .flatMap(async (row) => {})",
  "Promise.all(rows.map(async (row) => {}))",
  "ask().then(async (reply) => {})",
  "void (async () => {})()",
  "setTimeout(async () => {}, 900)",
])("a file is held open for %j", (code) => {
  expect(dropsAsyncCallback(inTest(code))).toBe(true);
});

test.each([
  "await Promise.all(rows.map(async (row) => {}))",
  "await Promise.all(\n    rows\n      .filter((row) => { return row; })\n      .map(async (row) => {}),\n  )",
  "const all = [{ a: 1 }].map(async (row) => {})",
  "const all = [\n 1,\n 2\n ].map(async (row) => {})",
  "return ask().then(async (reply) => {})",
  "await (async () => {})()",
  "beforeEach(async () => {})",
])("and not for %j", (code) => {
  expect(dropsAsyncCallback(inTest(code))).toBe(false);
});
