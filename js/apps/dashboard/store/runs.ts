// Every query here follows an index to a bounded number of rows, or stays within one run.
import { type Figures, type RunInfo, type StoredCases, runCore } from "../../../host/wasm/run.js";
import type { Database } from "./database.js";
import type { Branch, Project } from "./projects.js";

export interface RunRow {
  id: number;
  uuid: string;
  branch: number;
  started_at: string;
  day: string;
  info: string;
}

export interface RunSummary {
  info: Omit<RunInfo, "metadata">;
  figures: Figures;
  /** A test can fail with none of its checks failing. */
  failedTests: number;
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

export const findRun = (db: Database, project: Project, uuid: string): RunRow | undefined =>
  db.get`SELECT * FROM runs WHERE project = ${project.id} AND uuid = ${uuid}`;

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

export const infoOf = (run: RunRow): RunInfo => JSON.parse(run.info) as RunInfo;

export const talliesOf = (db: Database, run: RunRow): KindTally[] =>
  db.all`SELECT kind, tally FROM run_tallies WHERE run = ${run.id} ORDER BY kind`;

export function summaryOf(db: Database, run: RunRow): RunSummary {
  const { tally } = db.one<KindTally>`SELECT tally FROM run_tallies
    WHERE run = ${run.id} AND kind = ''`;
  const { failedTests } = db.one<{ failedTests: number }>`SELECT count(*) AS failedTests
    FROM results WHERE run = ${run.id} AND standing = 0`;
  const info = { ...infoOf(run), metadata: undefined };
  return { info, figures: runCore().figures(tally), failedTests };
}

/** Lends `use` a collector, whose memory is in wasm and must be given back. */
export function withCases<T>(use: (cases: StoredCases) => T): T {
  const cases = new (runCore().StoredCases)();
  try {
    return use(cases);
  } finally {
    cases.free();
  }
}
