// Every query here follows an index to a bounded number of rows, or stays within one run.
import { type Figures, type Part, type RunState, runCore } from "../../../host/wasm/run.js";
import type { Database } from "./database.js";
import type { Branch, Project } from "./projects.js";

export interface RunRow {
  id: number;
  project: number;
  uuid: string;
  branch: number;
  started_at: string;
  day: string;
  checks_only: 0 | 1;
  standings: string;
}

export interface PartRow extends Part {
  run: number;
  slot: number;
}

export interface RunSummary extends RunState {
  id: string;
  startedAt: string;
  /** Empty if there is none. */
  branch: string;
  checksOnly: boolean;
  figures: Figures;
}

export interface KindTally {
  kind: string;
  tally: string;
}

interface RunsQuery {
  branch?: Pick<Branch, "id">;
  before?: RunRow;
  limit: number;
}

/** Sorts after every run. */
export const END = { started_at: "~", id: 0 };

/** By its own id, or that of any of its shards. */
export const findRun = (db: Database, project: Project, uuid: string): RunRow | undefined =>
  db.get`SELECT * FROM runs WHERE project = ${project.id} AND uuid = ${uuid}` ??
  db.get`SELECT runs.* FROM parts JOIN runs ON id = run
    WHERE parts.project = ${project.id} AND parts.uuid = ${uuid}`;

export const runById = (db: Database, id: number): RunRow =>
  db.one`SELECT * FROM runs WHERE id = ${id}`;

export const partsOf = (db: Database, run: RunRow): Part[] =>
  db.all`SELECT head, expected, received FROM parts WHERE run = ${run.id} ORDER BY slot`;

/** The newest first. */
export function recentRuns(db: Database, project: Project, query: RunsQuery): RunRow[] {
  const { branch, limit } = query;
  const { started_at, id } = query.before ?? END;
  return branch
    ? db.all`SELECT * FROM runs WHERE branch = ${branch.id} AND (started_at, id) < (${started_at}, ${id})
        ORDER BY started_at DESC, id DESC LIMIT ${limit}`
    : db.all`SELECT * FROM runs WHERE project = ${project.id} AND (started_at, id) < (${started_at}, ${id})
        ORDER BY started_at DESC, id DESC LIMIT ${limit}`;
}

export const branchOf = (db: Database, run: RunRow): string =>
  db.one<Branch>`SELECT name FROM branches WHERE id = ${run.branch}`.name;

export const talliesOf = (db: Database, run: RunRow): KindTally[] =>
  db.all`SELECT kind, tally FROM run_tallies WHERE run = ${run.id} ORDER BY kind`;

export function figuresOf(db: Database, run: RunRow): Figures {
  const all = db.get<KindTally>`SELECT tally FROM run_tallies WHERE run = ${run.id} AND kind = ''`;
  return runCore().figures(all?.tally ?? "{}");
}

export function summaryOf(db: Database, run: RunRow): RunSummary {
  return {
    id: run.uuid,
    startedAt: run.started_at,
    branch: branchOf(db, run),
    checksOnly: run.checks_only === 1,
    figures: figuresOf(db, run),
    ...runCore().runState(partsOf(db, run), run.standings),
  };
}
