// Deletes runs and projects. Each call deletes at most one run, so that uploads get their turn.
import { removeCounts } from "./counts.js";
import type { Database } from "./database.js";
import { listProjects, type Project } from "./projects.js";
import { END, type RunRow } from "./runs.js";

const DAY_MS = 86_400_000;

function removeRun(db: Database, run: RunRow): void {
  db.run`DELETE FROM items WHERE run = ${run.id}`;
  removeCounts(db, run);
  db.run`DELETE FROM parts WHERE run = ${run.id}`;
  db.run`DELETE FROM recounts WHERE run = ${run.id}`;
  db.run`DELETE FROM runs WHERE id = ${run.id}`;
  db.run`UPDATE projects SET runs = runs - 1 WHERE id = ${run.project}`;
  const { last } = db.one<{ last: string | null }>`SELECT max(started_at) AS last FROM runs
    WHERE branch = ${run.branch}`;
  if (last === null) db.run`DELETE FROM branches WHERE id = ${run.branch}`;
  else db.run`UPDATE branches SET last_run_at = ${last} WHERE id = ${run.branch}`;
}

/** Deletes the run that `next` finds, if it finds one. */
function removeOne(db: Database, next: () => RunRow | undefined): boolean {
  return db.transaction(() => {
    const run = next();
    if (run) removeRun(db, run);
    return run !== undefined;
  });
}

const oldestBefore = (db: Database, project: Project, time: string): RunRow | undefined =>
  db.get`SELECT * FROM runs WHERE project = ${project.id} AND started_at < ${time}
    ORDER BY started_at LIMIT 1`;

export function deleteRun(db: Database, find: () => RunRow): void {
  removeOne(db, find);
}

/** Call it again for as long as it gives true. */
export function deleteProject(db: Database, project: Project): boolean {
  return db.transaction(() => {
    // First, so that no upload adds to it meanwhile.
    db.run`DELETE FROM keys WHERE project = ${project.id}`;
    const run = oldestBefore(db, project, END.started_at);
    if (run) {
      removeRun(db, run);
      return true;
    }
    db.run`DELETE FROM thresholds WHERE project = ${project.id}`;
    db.run`DELETE FROM projects WHERE id = ${project.id}`;
    return false;
  });
}

/** Deletes a run that is older than its project keeps them, and says whether there was one. */
export function expireRun(db: Database): boolean {
  return listProjects(db).some((project) => {
    if (project.keep_days === null) return false;
    const time = new Date(Date.now() - project.keep_days * DAY_MS).toISOString();
    return removeOne(db, () => oldestBefore(db, project, time));
  });
}
