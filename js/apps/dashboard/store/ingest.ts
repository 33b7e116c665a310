// Stores one upload: all of it or none.
import type { BatchInfo, IngestBatch } from "../../../host/wasm/run.js";
import { Refusal } from "../refusal.js";
import { addCounts, addTests, recount } from "./counts.js";
import type { Database } from "./database.js";
import type { Project } from "./projects.js";
import { findRun, type PartRow, partsOf, type RunRow, runById } from "./runs.js";

/** The most runs of one CI job and commit among which a shard looks for its own. */
const MAX_ALIKE = 50;

/** Gives the number of items that were new. Call it in a transaction. */
export function ingest(
  db: Database,
  project: Project,
  batch: IngestBatch,
  info: BatchInfo,
): number {
  const known = db.get<PartRow>`SELECT * FROM parts
    WHERE project = ${project.id} AND uuid = ${info.id}`;
  // A run keeps the id of its first shard, even when a later attempt has replaced that shard.
  if (known ? isRedundant(db, known, info) : findRun(db, project, info.id)) return 0;
  const { run: id, slot } = known ?? addPart(db, project, batch, info);
  const run = runById(db, id);
  if (known && batch.amends(known.head)) {
    db.run`UPDATE parts SET head = ${info.head} WHERE run = ${id} AND slot = ${slot}`;
  }

  const { first, count } = info;
  const stored = db.all<{ position: number }>`SELECT position FROM items WHERE run = ${id}
    AND slot = ${slot} AND position >= ${first} AND position < ${first} + ${count}`;
  const { items, counts } = batch.takeRows(Uint32Array.from(stored, (row) => row.position));
  const tests = addTests(db, run, counts);
  for (const { test, position, json } of items) {
    db.run`INSERT INTO items (run, slot, test, position, json)
      VALUES (${id}, ${slot}, ${tests.get(test) ?? null}, ${position}, ${json})`;
  }
  addCounts(db, run, counts, tests);
  db.run`UPDATE parts SET received = received + ${items.length} WHERE run = ${id} AND slot = ${slot}`;
  return items.length;
}

/** Whether these are the checks of a record that is stored whole. Throws if the two don't fit. */
function isRedundant(db: Database, part: PartRow, info: BatchInfo): boolean {
  const conflict = (message: string): never => {
    throw new Refusal(409, "RUN_CONFLICT", `Nothing was stored: ${message}`);
  };
  if (runById(db, part.run).checks_only) {
    return !info.checksOnly && conflict("this run is here as checks only. Delete it first.");
  }
  if (info.checksOnly) {
    const fix = "Send the record to /api/ingest/record.";
    return (
      part.received === part.expected || conflict(`a part of this run's record is here. ${fix}`)
    );
  }
  return info.expected !== part.expected && conflict(`this run has ${part.expected} tests.`);
}

function addPart(db: Database, project: Project, batch: IngestBatch, info: BatchInfo): PartRow {
  const alike = db.all<RunRow>`SELECT * FROM runs
    WHERE project = ${project.id} AND lineage = ${info.lineage} ORDER BY id DESC LIMIT ${MAX_ALIKE}`;
  const id = batch.place(alike.map((run) => ({ run: run.id, parts: partsOf(db, run) })));
  const run = id === null ? addRun(db, project, info) : runById(db, id);
  if (db.run`DELETE FROM parts WHERE run = ${run.id} AND slot = ${info.slot}`) {
    db.run`DELETE FROM items WHERE run = ${run.id} AND slot = ${info.slot}`;
    recount(db, run);
  }
  return db.one`INSERT INTO parts (run, slot, project, uuid, expected, received, head)
    VALUES (${run.id}, ${info.slot}, ${project.id}, ${info.id}, ${info.expected}, 0, ${info.head})
    RETURNING *`;
}

function addRun(db: Database, project: Project, info: BatchInfo): RunRow {
  const branch = db.one<{ id: number }>`INSERT INTO branches (project, name, last_run_at)
    VALUES (${project.id}, ${info.branch}, ${info.startedAt})
    ON CONFLICT DO UPDATE SET last_run_at = max(last_run_at, excluded.last_run_at) RETURNING id`;
  db.run`UPDATE projects SET runs = runs + 1 WHERE id = ${project.id}`;
  return db.one`INSERT INTO runs (project, uuid, branch, started_at, day, checks_only, lineage)
    VALUES (${project.id}, ${info.id}, ${branch.id}, ${info.startedAt}, ${info.day},
      ${Number(info.checksOnly)}, ${info.lineage}) RETURNING *`;
}
