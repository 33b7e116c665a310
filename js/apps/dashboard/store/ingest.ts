import type { IngestBatch, Rows, TestRows } from "../../../host/wasm/run.js";
import { redactTexts } from "../../../assert/redact.js";
import { hash } from "./credentials.js";
import type { Database } from "./database.js";
import type { Project } from "./projects.js";
import { findRun, type RunRow } from "./runs.js";

// An empty configuration, so that no setting of this process can turn redaction off.
const redactor = {
  redact: (texts: string[], hints: string[]) => redactTexts(texts, { hints, configs: [[{}]] }),
};

/** Stores all of a batch or none, and gives the number of evaluations that were new. */
export function ingest(db: Database, project: Project, batch: IngestBatch): number {
  return db.transaction(() => {
    const known = findRun(db, project, batch.runId());
    const range = batch.positions();
    const stored =
      known && range
        ? db.all<{ position: number }>`SELECT position FROM evaluations
            WHERE run = ${known.id} AND position >= ${range.start} AND position < ${range.end}`
        : [];
    const rows = batch.takeRows(
      Uint32Array.from(stored, (row) => row.position),
      redactor,
    );
    const run = known ?? addRun(db, project, rows);
    for (const test of rows.tests) addTest(db, project, run, test);
    for (const [kind, tally] of rows.tallies) addTally(db, project, run, kind, tally);
    db.run`UPDATE projects SET runs = runs + ${known ? 0 : 1},
      evaluations = evaluations + ${rows.count} WHERE id = ${project.id}`;
    return rows.count;
  });
}

function addRun(db: Database, project: Project, { run, day }: Rows): RunRow {
  const branch = db.one<{ id: number }>`INSERT INTO branches (project, name, last_run_at)
    VALUES (${project.id}, ${run.branch}, ${run.startedAt})
    ON CONFLICT DO UPDATE SET last_run_at = max(last_run_at, excluded.last_run_at) RETURNING id`;
  return db.one`INSERT INTO runs (project, uuid, branch, started_at, day, info)
    VALUES (${project.id}, ${run.id}, ${branch.id}, ${run.startedAt}, ${day}, ${JSON.stringify(run)})
    RETURNING *`;
}

function addTest(db: Database, project: Project, run: RunRow, test: TestRows): void {
  const { id } = db.one<{ id: number }>`INSERT INTO tests (project, hash, title)
    VALUES (${project.id}, ${hash(test.identity)}, ${test.title})
    ON CONFLICT DO UPDATE SET title = excluded.title RETURNING id`;
  db.run`INSERT INTO results
    VALUES (${run.id}, ${id}, ${run.started_at}, ${test.standing}, ${test.evaluations.length})
    ON CONFLICT DO UPDATE SET standing = min(standing, excluded.standing),
      evaluations = evaluations + excluded.evaluations`;
  for (const { position, standing, json } of test.evaluations) {
    db.run`INSERT INTO evaluations (run, test, position, standing, json)
      VALUES (${run.id}, ${id}, ${position}, ${standing}, ${json})`;
  }
}

function addTally(db: Database, project: Project, run: RunRow, kind: string, tally: string): void {
  db.run`INSERT INTO run_tallies VALUES (${run.id}, ${kind}, ${tally})
    ON CONFLICT DO UPDATE SET tally = add_tallies(tally, excluded.tally)`;
  for (const branch of [run.branch, 0]) {
    db.run`INSERT INTO day_tallies VALUES (${project.id}, ${branch}, ${run.day}, ${kind}, ${tally})
      ON CONFLICT DO UPDATE SET tally = add_tallies(tally, excluded.tally)`;
  }
}
