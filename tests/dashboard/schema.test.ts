import { createHash } from "node:crypto";
import { readFileSync, statSync, writeFileSync } from "node:fs";
import { DatabaseSync } from "node:sqlite";
import { expect, test } from "vitest";
import { createKey, projectOfKey } from "../../js/apps/dashboard/store/credentials.ts";
import { openDatabase } from "../../js/apps/dashboard/store/database.ts";
import { MIGRATIONS } from "../../js/apps/dashboard/store/schema.ts";
import { newFile } from "./support/fixture.ts";

const next = [...MIGRATIONS, "ALTER TABLE projects ADD COLUMN note TEXT DEFAULT 'migrated'"];

async function databaseWithKey() {
  const file = newFile();
  const db = await openDatabase(file);
  const key = createKey(db, "bot");
  db.close();
  return { file, key };
}

test("a released migration is never edited", () => {
  const digest = (sql) => createHash("sha256").update(sql).digest("hex").slice(0, 12);
  expect(MIGRATIONS.slice(0, 1).map(digest)).toEqual(["7b7bd2f8c6a1"]);
});

test("an older database is migrated with its data, and a newer one is refused", async () => {
  const { file, key } = await databaseWithKey();
  if (process.platform !== "win32") expect(statSync(file).mode & 0o777).toBe(0o600);
  const db = await openDatabase(file, { migrations: next });
  expect(projectOfKey(db, key)).toMatchObject({ slug: "bot", note: "migrated" });
  db.close();
  await expect(openDatabase(file)).rejects.toThrow(
    `version ${next.length}, and this adjudge knows`,
  );
});

test("a migration that fails leaves the database as it was", async () => {
  const { file, key } = await databaseWithKey();
  await expect(openDatabase(file, { migrations: [...next, "NOT SQL"] })).rejects.toThrow("syntax");
  const db = await openDatabase(file);
  expect(Object.keys(projectOfKey(db, key))).not.toContain("note");
  db.close();
});

test("someone else's file is refused and left alone", async () => {
  const [foreign, notes] = [newFile(), newFile()];
  const other = new DatabaseSync(foreign);
  other.exec("CREATE TABLE orders (id)");
  other.close();
  writeFileSync(notes, "Some notes, which are no database.");
  for (const [file, message] of [
    [foreign, "another program's"],
    [notes, "not a database"],
  ]) {
    const before = readFileSync(file);
    await expect(openDatabase(file)).rejects.toThrow(message);
    expect(readFileSync(file)).toEqual(before);
  }
});
