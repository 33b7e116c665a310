import { mkdtempSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { afterAll, beforeAll, inject, onTestFinished } from "vitest";
import { startDashboard } from "./server.mjs";

export const newFile = () => join(mkdtempSync(join(inject("scratch"), "dashboard-")), "d.db");

/** The database and its log, byte for byte. */
export const storedBytes = (db) =>
  readdirSync(dirname(db))
    .map((name) => readFileSync(join(dirname(db), name), "latin1"))
    .join("");

/** A server that lasts for the current test. */
export async function dashboard(db = newFile(), options = {}) {
  const server = await startDashboard(db, options);
  onTestFinished(() => server.stop());
  return server;
}

/** A signed-in server for the whole file. */
export function sharedDashboard(use) {
  let server;
  beforeAll(async () => {
    server = await startDashboard(newFile());
    await server.signIn();
    await use(server);
  });
  afterAll(() => server?.stop());
}
