import { closeSync, existsSync, mkdirSync, openSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { DatabaseSync, SQLInputValue, StatementSync } from "node:sqlite";
import { setTimeout as sleep } from "node:timers/promises";
import { describeError } from "../../../host/error.js";
import { runCore } from "../../../host/wasm/run.js";
import { APPLICATION_ID, MIGRATIONS } from "./schema.js";

export const DEFAULT_FILE = ".adjudge/dashboard/dashboard.db";

const BUSY_TIMEOUT_MS = 30_000;
const SQLITE_BUSY = 5;

/** Queries are tagged templates, so a value is always a parameter and never SQL. */
export class Database {
  readonly #sqlite: DatabaseSync;
  readonly #statements = new WeakMap<TemplateStringsArray, StatementSync>();

  constructor(sqlite: DatabaseSync) {
    this.#sqlite = sqlite;
    sqlite.function("add_tallies", (a, b) => runCore().addTallies([a as string, b as string]));
  }

  all<Row>(sql: TemplateStringsArray, ...values: SQLInputValue[]): Row[] {
    return this.#prepare(sql).all(...values) as Row[];
  }

  /** For more rows than should be in memory at once. */
  each<Row>(sql: TemplateStringsArray, ...values: SQLInputValue[]): Iterable<Row> {
    return this.#prepare(sql).iterate(...values) as Iterable<Row>;
  }

  get<Row>(sql: TemplateStringsArray, ...values: SQLInputValue[]): Row | undefined {
    return this.all<Row>(sql, ...values)[0];
  }

  /** For a statement that always gives a row. */
  one<Row>(sql: TemplateStringsArray, ...values: SQLInputValue[]): Row {
    return this.get<Row>(sql, ...values) as Row;
  }

  /** Gives the number of rows changed. */
  run(sql: TemplateStringsArray, ...values: SQLInputValue[]): number {
    return Number(this.#prepare(sql).run(...values).changes);
  }

  /** When this returns, all of the work is on disk. If it throws, none is. */
  transaction<T>(work: () => T): T {
    return inTransaction(this.#sqlite, work);
  }

  /** The reads in `work` see one state of the database, whatever is written meanwhile. */
  snapshot<T>(work: () => T): T {
    return inTransaction(this.#sqlite, work, "DEFERRED");
  }

  /** Does one write or transaction, and waits for another writer without blocking this thread. */
  async whenFree<T>(work: () => T): Promise<T> {
    for (const deadline = Date.now() + BUSY_TIMEOUT_MS; ; await sleep(10)) {
      this.#sqlite.exec("PRAGMA busy_timeout = 0");
      try {
        return work();
      } catch (error) {
        const code = ((error as { errcode?: number }).errcode ?? 0) & 0xff;
        if (code !== SQLITE_BUSY || Date.now() > deadline) throw error;
      } finally {
        this.#sqlite.exec(`PRAGMA busy_timeout = ${BUSY_TIMEOUT_MS}`);
      }
    }
  }

  /** Afterwards the log no longer holds what was deleted. */
  emptyLog(): void {
    this.#sqlite.exec("PRAGMA wal_checkpoint(TRUNCATE)");
  }

  close(): void {
    this.#sqlite.close();
  }

  #prepare(sql: TemplateStringsArray): StatementSync {
    const statement = this.#statements.get(sql) ?? this.#sqlite.prepare(sql.join("?"));
    this.#statements.set(sql, statement);
    return statement;
  }
}

export async function openDatabase(
  file: string,
  { create = true, migrations = MIGRATIONS } = {},
): Promise<Database> {
  const { DatabaseSync } = await import("node:sqlite").catch(() => {
    throw new Error(
      `The dashboard needs Node 22.13 or later, for node:sqlite. This is Node ${process.versions.node}.`,
    );
  });
  if (!create && !existsSync(file)) {
    throw new Error(`There is no database at ${file}. Give --db the file that the server uses.`);
  }
  let sqlite: DatabaseSync | undefined;
  try {
    if (!existsSync(file)) {
      mkdirSync(dirname(file), { recursive: true });
      if (file === DEFAULT_FILE) writeFileSync(join(dirname(file), ".gitignore"), "*\n");
      closeSync(openSync(file, "a", 0o600));
    }
    sqlite = new DatabaseSync(file);
    sqlite.exec(`PRAGMA busy_timeout = ${BUSY_TIMEOUT_MS}; PRAGMA synchronous = FULL`);
    // What is deleted is overwritten, and not left in the file.
    sqlite.exec("PRAGMA secure_delete = ON");
    migrate(sqlite, migrations);
    sqlite.exec("PRAGMA journal_mode = WAL");
    return new Database(sqlite);
  } catch (error) {
    sqlite?.close();
    // eslint-disable-next-line preserve-caught-error -- the message holds the cause
    throw new Error(`Could not open ${file}: ${describeError(error)}`);
  }
}

function migrate(sqlite: DatabaseSync, migrations: readonly string[]): void {
  const read = (sql: string): number => Number(Object.values(sqlite.prepare(sql).get() ?? {})[0]);
  // A file that is up to date needs no lock, and so no wait for a writer.
  const isOurs = (): boolean => read("PRAGMA application_id") === APPLICATION_ID;
  if (isOurs() && read("PRAGMA user_version") === migrations.length) return;
  inTransaction(sqlite, () => {
    const isEmpty = read("SELECT count(*) FROM sqlite_schema") === 0;
    if (!isEmpty && !isOurs()) {
      throw new Error("it is another program's database. Choose another file with --db.");
    }
    const version = read("PRAGMA user_version");
    if (version > migrations.length) {
      throw new Error(
        `its schema is version ${version}, and this adjudge knows up to ${migrations.length}. Upgrade adjudge.`,
      );
    }
    if (version === migrations.length) return;
    for (const migration of migrations.slice(version)) sqlite.exec(migration);
    sqlite.exec(`PRAGMA application_id = ${APPLICATION_ID}`);
    sqlite.exec(`PRAGMA user_version = ${migrations.length}`);
  });
}

function inTransaction<T>(sqlite: DatabaseSync, work: () => T, lock = "IMMEDIATE"): T {
  sqlite.exec(`BEGIN ${lock}`);
  try {
    const result = work();
    sqlite.exec("COMMIT");
    return result;
  } catch (error) {
    try {
      sqlite.exec("ROLLBACK");
    } catch {
      // After some errors, such as a full disk, SQLite has rolled back already.
    }
    throw error;
  }
}
