import { type ProjectThreshold, runCore } from "../../../host/wasm/run.js";
import type { Database } from "./database.js";

export interface Project {
  id: number;
  slug: string;
  runs: number;
  evaluations: number;
  /** Null if its runs are kept for ever. */
  keep_days: number | null;
}

export interface Branch {
  id: number;
  name: string;
}

export const listProjects = (db: Database): Project[] =>
  db.all`SELECT * FROM projects ORDER BY slug`;

export const findProject = (db: Database, slug: string): Project | undefined =>
  db.get`SELECT * FROM projects WHERE slug = ${slug}`;

export const recentBranches = (db: Database, project: Project, limit: number): Branch[] =>
  db.all`SELECT id, name FROM branches WHERE project = ${project.id}
    ORDER BY last_run_at DESC LIMIT ${limit}`;

export const findBranch = (db: Database, project: Project, name: string): Branch | undefined =>
  db.get`SELECT id, name FROM branches WHERE project = ${project.id} AND name = ${name}`;

export function thresholdsOf(db: Database, project: Project): ProjectThreshold[] {
  const rows = db.all<{ name: string; value: number }>`
    SELECT name, value FROM thresholds WHERE project = ${project.id}`;
  return runCore().projectThresholds(Object.fromEntries(rows.map((it) => [it.name, it.value])));
}

export function setKeepDays(db: Database, project: Project, days: number | null): void {
  db.run`UPDATE projects SET keep_days = ${days} WHERE id = ${project.id}`;
}

export function setThresholds(
  db: Database,
  project: Project,
  changes: [name: string, value: number | null][],
): void {
  db.transaction(() => {
    for (const [name, value] of changes) {
      if (value === null) {
        db.run`DELETE FROM thresholds WHERE project = ${project.id} AND name = ${name}`;
      } else {
        db.run`REPLACE INTO thresholds VALUES (${project.id}, ${name}, ${value})`;
      }
    }
  });
}
