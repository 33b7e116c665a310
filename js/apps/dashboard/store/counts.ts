// What is kept beside a run's items so that no list or chart has to read them. Call each of these
// in a transaction.
import { type Counts, runCore } from "../../../host/wasm/run.js";
import type { Database } from "./database.js";
import { withCases } from "./records.js";
import { figuresOf, type RunRow } from "./runs.js";

/** Gives each test's number, by its hash. */
export function addTests(db: Database, run: RunRow, { tests }: Counts): Map<string, number> {
  const add = (hash: string, title: string): { id: number } =>
    db.one`INSERT INTO tests (project, hash, title) VALUES (${run.project}, ${hash}, ${title})
      ON CONFLICT DO UPDATE SET title = excluded.title RETURNING id`;
  return new Map(tests.map(({ hash, title }) => [hash, add(hash, title).id]));
}

export function addCounts(
  db: Database,
  run: RunRow,
  { tests, tallies }: Counts,
  numbers: Map<string, number>,
): void {
  for (const { hash, standing } of tests) {
    db.run`INSERT INTO results VALUES (${run.id}, ${numbers.get(hash) ?? null}, ${run.started_at}, ${standing})
      ON CONFLICT DO UPDATE SET standing = min(standing, excluded.standing)`;
  }
  db.run`UPDATE runs SET standings = (SELECT json_group_object(CAST(standing AS TEXT), tests) FROM (
      SELECT standing, count(*) AS tests FROM results WHERE run = ${run.id} GROUP BY standing
    )) WHERE id = ${run.id}`;
  for (const [kind, tally] of tallies) {
    db.run`INSERT INTO run_tallies VALUES (${run.id}, ${kind}, ${tally})
      ON CONFLICT DO UPDATE SET tally = add_tallies(tally, excluded.tally)`;
    for (const branch of [run.branch, 0]) {
      db.run`INSERT INTO day_tallies VALUES (${run.project}, ${branch}, ${run.day}, ${kind}, ${tally})
        ON CONFLICT DO UPDATE SET tally = add_tallies(tally, excluded.tally)`;
    }
    if (kind === "") addEvaluations(db, run, runCore().figures(tally).evaluations);
  }
}

function addEvaluations(db: Database, run: RunRow, count: number): void {
  db.run`UPDATE projects SET evaluations = evaluations + ${count} WHERE id = ${run.project}`;
}

/** Also forgets the tests that are left in no run. */
export function removeCounts(db: Database, run: RunRow): void {
  const { id, project, branch, day } = run;
  addEvaluations(db, run, -figuresOf(db, run).evaluations);
  const results = db.all<{ test: number }>`DELETE FROM results WHERE run = ${id} RETURNING test`;
  for (const { test } of results) {
    db.run`DELETE FROM tests WHERE id = ${test}
      AND NOT EXISTS (SELECT 1 FROM items WHERE test = ${test})`;
  }
  db.run`DELETE FROM run_tallies WHERE run = ${id}`;
  // The day is added up anew, since taking a sum of floats away would leave a remainder.
  for (const of of [branch, 0]) {
    db.run`DELETE FROM day_tallies WHERE project = ${project} AND branch = ${of} AND day = ${day}`;
    db.run`INSERT INTO day_tallies
      SELECT project, ${of}, day, kind, tally FROM runs JOIN run_tallies ON run = id
      WHERE project = ${project} AND started_at BETWEEN ${day} AND ${`${day}~`} AND ${of} IN (0, branch)
      ON CONFLICT DO UPDATE SET tally = add_tallies(tally, excluded.tally)`;
  }
}

export function recount(db: Database, run: RunRow): void {
  const counts = withCases(db, run, undefined, (cases) => cases.takeCounts());
  removeCounts(db, run);
  addCounts(db, run, counts, addTests(db, run, counts));
}

/** A migration lists the runs that an older adjudge counted another way. */
export function recountListed(db: Database): void {
  for (const run of db.all<RunRow>`SELECT runs.* FROM recounts JOIN runs ON id = run`) {
    db.transaction(() => {
      recount(db, run);
      db.run`DELETE FROM recounts WHERE run = ${run.id}`;
    });
  }
}
