// Makes a run record of what is stored, so that the report's and the comparison's code reads it.
import { type RunRecord, type StoredCases, runCore } from "../../../host/wasm/run.js";
import { Refusal } from "../refusal.js";
import type { Database } from "./database.js";
import { partsOf, type RunRow } from "./runs.js";

/** Two runs of this size fit in wasm memory together. */
const MAX_CHARACTERS = 400_000_000;

/** Lends `use` the cases of a run, or of one test in it. Their memory is in wasm. */
export function withCases<T>(
  db: Database,
  run: RunRow,
  test: number | undefined,
  use: (cases: StoredCases) => T,
): T {
  type Item = { hash: string; json: string };
  const items =
    test === undefined
      ? db.each<Item>`SELECT hash, json FROM items JOIN tests ON tests.id = test
          WHERE run = ${run.id} ORDER BY slot, position, items.id`
      : db.each<Item>`SELECT hash, json FROM items INDEXED BY items_by_test JOIN tests ON tests.id = test
          WHERE run = ${run.id} AND test = ${test} ORDER BY slot, position, items.id`;
  const cases = new (runCore().StoredCases)();
  try {
    let characters = 0;
    for (const { hash, json } of items) {
      if ((characters += json.length) > MAX_CHARACTERS) {
        const message = "This run is over 400 MB. Use `adjudge report` or `compare` on its record.";
        throw new Refusal(400, "RUN_TOO_LARGE", message);
      }
      cases.add(hash, json, run.checks_only === 1);
    }
    return use(cases);
  } finally {
    cases.free();
  }
}

/** With `test`, it holds no other. Free the result. */
export function recordOf(db: Database, run: RunRow, test?: number): RunRecord {
  return withCases(db, run, test, (cases) => cases.takeRecord(partsOf(db, run)));
}
