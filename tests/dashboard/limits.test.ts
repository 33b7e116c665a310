// Runs too large for a page. A view makes small stored tests large as they are read.
import { DatabaseSync } from "node:sqlite";
import { expect as eventually } from "@playwright/test";
import { expect, test } from "vitest";
import { sharedBrowser } from "./support/browser.ts";
import { dashboard } from "./support/fixture.ts";
import { record, testCases } from "./support/payloads.mjs";

const open = sharedBrowser();

/** `grown` is SQL for what each test's `json` becomes. */
async function storedAs(cases, grown) {
  const server = await dashboard();
  await server.signIn();
  const [{ send, view }, run] = [await server.project("large"), record(cases)];
  await send(run);
  const db = new DatabaseSync(server.db, { timeout: 30_000 });
  db.exec(`ALTER TABLE items RENAME TO small;
    CREATE VIEW items AS SELECT id, run, slot, test, position, ${grown} AS json FROM small`);
  db.close();
  return { server, view, run };
}

test("past 50 MB, a run's page lists the worst tests, counts all and says so", async () => {
  const cases = testCases(60, (index) => ({ score: index === 59 ? 0 : 1 }));
  const { server, run } = await storedAs(
    cases,
    "json_set(json, '$.startedAt', printf('%1050000s', ''))",
  );
  const page = await open(server);
  await page.goto(`${server.url}/projects/large/runs/${run.id}`);
  await eventually(page.getByRole("heading", { level: 1 })).toHaveText("1 of 60 tests failed");
  await eventually(page.getByRole("note")).toContainText("leaves out the last 10 tests");
  await eventually(page.locator(".test-name").first()).toContainText("test 59");
});

test("past 400 MB, the pages that read a whole run say what to use, and the others work", async () => {
  const { view, run } = await storedAs(testCases(2), "json || printf('%200000000s', '')");
  expect(await view(`/runs/${run.id}`)).toMatchObject({
    status: 400,
    error: { code: "RUN_TOO_LARGE", message: expect.stringContaining("adjudge report") },
  });
  expect((await view("/runs")).runs).toMatchObject([{ words: "2 tests, 2 passed" }]);
});
