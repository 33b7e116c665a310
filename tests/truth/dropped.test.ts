import { expect, test } from "vitest";
import { findDropped } from "../../js/assert/dropped.ts";

const HELPERS = `
export const now = (text: string) => expect(text).toMatchTone("calm");
export async function later(row: Row = {}): Promise<void> {
  // It's a comment, with a bracket (
  const reply = (await ask(row)).replace(/['(]/g, "}");
  await now(reply);
}
export const through = (row) => later(row);
export class Chat {
  async verify(row: Row): Promise<void> {
    if (row) {
      await expect(await ask(row)).toMatchTone("calm");
    }
  }
}`;

function placesFor(code) {
  const source = `test("a", async () => {\n  const rows = load()\n  ${code}\n});`;
  const sources = new Map(Object.entries({ "a.ts": source, "helpers.ts": HELPERS }));
  return findDropped(sources, ["toMatchTone"]).map(({ place }) => place);
}

test.each([
  "rows.forEach(async (row) => { await expect(await ask(row)).toMatchTone('calm') })",
  "await rows.forEach(async function (row) { await now(row) })",
  "rows.forEach(later)",
  "[{ a: 1 }].map(async (row) => now(row))",
  "const all = rows.map(async (row) => now(row)); expect(all).toHaveLength(1)",
  "Promise.all(rows.map((row) => later(row)))",
  "ask().then((reply) => expect(reply).toMatchTone('calm'))",
  "ask().then(now)",
  "void (async () => { await ask(); now() })()",
  "setTimeout(() => now(), 900)",
  "await socket.on('data', (data) => { now(data) })",
  "stream({ onFinish: ({ text }) => now(text) })",
  "stream({ onFinish({ text }) { now(text) } })",
  "later()",
  "import { later as verifyRow } from './helpers.ts'; verifyRow()",
  "suite.rows.forEach(async (row) => now(row))",
  "const make = () => async () => now(); const run = make(); run()",
  "const kept = later()\n{ const kept = later()\n await kept }",
  "const reply = later()",
  "if (rows) { await ask() } through()",
  "for await (const row of rows) { later(row) }",
  "new Chat().verify()",
  "test.step('b', async () => { await now() })",
  "await Promise.race([later(), sleep(1)])",
  "expect(ask()).resolves.toMatchTone('calm')",
])("an assertion may come after its test in %j", (code) => {
  expect(placesFor(code)).toEqual(["a.ts:3"]);
});

test.each([
  "await later(); await through(); await new Chat().verify()",
  "now()",
  "rows.forEach((row) => { now(row) })",
  "rows.forEach(async (row) => { seen.push(row) }); await now()",
  "await Promise.all(rows.map(later))",
  "await Promise.all(\n rows\n .filter((row) => { return row; })\n .map(async (row) => { await now(row) }),\n)",
  "const all = rows.map(async (row) => now(row))\n await Promise.all(all)",
  "for (const row of rows) all.push(later(row)); await Promise.all(all)",
  "return ask().then((reply) => now(reply))",
  "await (async () => { await now() })()",
  "await Promise.race([now(), new Promise((_, reject) => setTimeout(() => reject(), 8000))])",
  "void poll(); setTimeout(() => {}, 9000); await now()",
  "try { await later() } finally { stop() }",
  "await test.step('b', async () => { await now() })",
  "test.each([1])('b', async (row) => { await later(row) })",
  "describe.each`\n a\n`('b', () => { it('c', later) })",
  "test.each`\n a\n`('b', async () => { await now() })",
  "afterEach(() => later())",
  "expect(() => now()).toThrow()",
  "log('later()') // later()",
])("and not in %j", (code) => {
  expect(placesFor(code)).toEqual([]);
});
