import { type Figures, type Trend, runCore } from "../../../host/wasm/run.js";
import type { Branch } from "../store/projects.js";
import { branchOf, type KindTally, recentRuns, type RunRow } from "../store/runs.js";
import { type RunSummary, summaryOf, talliesOf } from "../store/runs.js";
import { branchChoices, chosenBranch, type Scope } from "./scope.js";

const RUNS = 60;
const DAYS = 90;

export interface TrendsView {
  page: "trends";
  by: "run" | "day";
  split: "kind" | "branch";
  /** The most runs or days that are shown. */
  span: number;
  branches: string[];
  kinds: string[];
  /** A point is a day, or a run's start, a space and its id. */
  trend: Trend;
  total: Figures;
  /** The newest first. A run can fail with no check failing, so the charts alone can't tell. */
  runs: RunSummary[];
}

type Row = KindTally & { point: string; branch: string };

function runRows({ db }: Scope, runs: RunRow[]): Row[] {
  return runs.flatMap((run) => {
    const place = { point: `${run.started_at} ${run.uuid}`, branch: branchOf(db, run) };
    return talliesOf(db, run).map((row) => ({ ...row, ...place }));
  });
}

/** The days end at the newest run, so a project that rested still has a chart. */
function daysOf({ db, project }: Scope): [after: string | null, last: string | null] {
  const { after, last } = db.one<Record<"after" | "last", string | null>>`
    SELECT date(last, ${`-${DAYS} days`}) AS after, last FROM (
      SELECT max(day) AS last FROM day_tallies
      WHERE project = ${project.id} AND branch = 0 AND day <= date('now', '+1 day'))`;
  return [after, last];
}

function dayRows(scope: Scope, { id, name }: Branch = { id: 0, name: "" }): Row[] {
  const [after, last] = daysOf(scope);
  return scope.db.all`SELECT day AS point, ${name} AS branch, kind, tally FROM day_tallies
    WHERE project = ${scope.project.id} AND branch = ${id} AND day > ${after} AND day <= ${last}`;
}

function dayRowsOfEachBranch(scope: Scope, kind: string): Row[] {
  const [after, last] = daysOf(scope);
  return scope.db.all`SELECT day AS point, name AS branch, kind, tally FROM branches
    CROSS JOIN day_tallies ON day_tallies.project = branches.project AND branch = id
    WHERE branches.project = ${scope.project.id} AND last_run_at > ${after}
      AND day > ${after} AND day <= ${last} AND kind = ${kind}`;
}

export function trendsView(scope: Scope): TrendsView {
  const { db, project, given } = scope;
  const by = given.by === "day" ? "day" : "run";
  const split = given.split === "branch" ? "branch" : "kind";
  const [branch, kind = ""] = [chosenBranch(scope), given.kind];

  const runs = recentRuns(db, project, { branch, limit: RUNS });
  const rows = by === "run" ? runRows(scope, runs) : dayRows(scope, branch);
  const ofKind = (row: Row): boolean => row.kind === kind;
  const isSplitFurther = by === "day" && split === "branch" && !branch;
  const lines = isSplitFurther ? dayRowsOfEachBranch(scope, kind) : rows;
  const shown = lines.filter(split === "kind" && !kind ? (row) => row.kind !== "" : ofKind);

  const core = runCore();
  return {
    page: "trends",
    by,
    split,
    span: by === "run" ? RUNS : DAYS,
    branches: branchChoices(scope),
    kinds: [...new Set([kind, ...rows.map((row) => row.kind)])].filter(Boolean).sort(),
    trend: core.trend(shown.map((row) => ({ ...row, series: row[split] }))),
    total: core.figures(core.addTallies(rows.filter(ofKind).map((row) => row.tally))),
    runs: runs.map((run) => summaryOf(db, run)),
  };
}
