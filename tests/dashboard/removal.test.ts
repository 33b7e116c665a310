import { DatabaseSync } from "node:sqlite";
import { expect, test } from "vitest";
import { dashboard, sharedDashboard, storedBytes } from "./support/fixture.ts";
import { payload, record, testCase } from "./support/payloads.mjs";

let server;
sharedDashboard((started) => void (server = started));

const daysAgo = (days) => new Date(Date.now() - days * 86_400_000).toISOString();

function rowsOf({ db }) {
  using sqlite = new DatabaseSync(db, { readOnly: true });
  const tables = sqlite.prepare("SELECT name FROM sqlite_schema WHERE type = 'table'").all();
  return tables.map(({ name }) => [name, sqlite.prepare(`SELECT * FROM ${name}`).all()]);
}

test("deleting a run leaves the database as if it had never come, and its text nowhere", async () => {
  const { key, send, view } = await server.project("bot");
  await send(record([testCase("kept", { score: 0.75 })], { branch: "main" }));
  const before = rowsOf(server);
  const cases = [testCase("kept", { score: 0.1 }), testCase("a telling title", { score: 0.3 })];
  const [onMain, onFix] = ["main", "fix"].map((branch) => record(cases, { branch }));
  const checks = payload("bot");
  await Promise.all([send(onMain), send(onFix), server.ingest(key, checks)]);
  expect(storedBytes(server.db)).toContain("a telling title");

  for (const id of [onMain.id, onFix.id, checks.run_id]) {
    expect((await server.post(`/projects/bot/runs/${id}/delete`)).status).toBe(204);
    expect((await view(`/runs/${id}`)).status).toBe(404);
  }
  expect(rowsOf(server)).toEqual(before);
  expect(storedBytes(server.db)).not.toContain("a telling title");
});

test("deleting a project needs its name, takes its keys, and touches no other", async () => {
  const other = await server.project("other");
  const kept = record();
  await other.send(kept);
  const before = rowsOf(server);
  const { send } = await server.project("doomed");
  await send(record());
  await server.post("/projects/doomed/thresholds", { pii: "0.5" });

  expect((await server.post(`/projects/doomed/runs/${kept.id}/delete`)).status).toBe(404);
  expect((await server.post("/projects/doomed/delete", { slug: "other" })).status).toBe(400);
  expect((await server.post("/projects/doomed/delete", { slug: "doomed" })).status).toBe(204);
  expect((await send(record())).status).toBe(401);
  expect(rowsOf(server)).toEqual(before);
});

test("runs older than their project keeps them go when that is set, and when the server starts", async () => {
  const first = await dashboard();
  await first.signIn();
  const [short, long] = [await first.project("short"), await first.project("long")];
  for (const days of [40, 29, 0]) {
    for (const { send } of [short, long])
      await send(record(undefined, { startedAt: daysAgo(days) }));
  }
  const counts = async (server) => (await server.view("/")).projects.map(({ runs }) => runs);
  const keep = async (fields) => (await first.post("/projects/short/settings", fields)).status;
  for (const days of ["0", "-1", "1.5", "month"]) expect(await keep({ days })).toBe(400);
  expect([await keep({}), await keep({ days: "" }), await counts(first)]).toEqual([
    400,
    200,
    [3, 3],
  ]);
  expect([await keep({ days: "30" }), await counts(first)]).toEqual([200, [3, 2]]);

  await short.send(record(undefined, { startedAt: daysAgo(31) }));
  await first.stop();
  const second = await dashboard(first.db);
  await second.signIn();
  expect(await counts(second)).toEqual([3, 2]);
});
