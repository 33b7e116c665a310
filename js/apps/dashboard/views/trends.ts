import { type Figures, type Trend, runCore } from "../../../host/wasm/run.js";
import { type Branch, recentBranches } from "../store/projects.js";
import { infoOf, type KindTally, recentRuns, talliesOf } from "../store/runs.js";
import { branchChoices, chosenBranch, type Scope } from "./scope.js";

const RUNS = 60;
const DAYS = 90;
const BRANCHES = 8;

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
}

type Row = KindTally & { point: string; branch: string };

function runRows({ db, project }: Scope, branch?: Branch): Row[] {
  return recentRuns(db, project, { branch, limit: RUNS }).flatMap((run) => {
    const place = { point: `${run.started_at} ${run.uuid}`, branch: infoOf(run).branch };
    return talliesOf(db, run).map((row) => ({ ...row, ...place }));
  });
}

/** The days end at the newest run, so a project that rested still has a chart. */
function dayRows({ db, project }: Scope, { id, name }: Branch = { id: 0, name: "" }): Row[] {
  const { last } = db.one<{ last: string | null }>`SELECT max(day) AS last FROM day_tallies
    WHERE project = ${project.id} AND branch = 0 AND day <= date('now', '+1 day')`;
  return db.all`SELECT day AS point, ${name} AS branch, kind, tally FROM day_tallies
    WHERE project = ${project.id} AND branch = ${id}
      AND day > date(${last}, ${`-${DAYS} days`}) AND day <= ${last}`;
}

export function trendsView(scope: Scope): TrendsView {
  const { db, project, given } = scope;
  const by = given.by === "day" ? "day" : "run";
  const split = given.split === "branch" ? "branch" : "kind";
  const [branch, kind = ""] = [chosenBranch(scope), given.kind];

  const rows = by === "run" ? runRows(scope, branch) : dayRows(scope, branch);
  const ofKind = (row: Row): boolean => row.kind === kind;
  const isSplitFurther = by === "day" && split === "branch" && !branch;
  const lines = isSplitFurther
    ? recentBranches(db, project, BRANCHES).flatMap((each) => dayRows(scope, each))
    : rows;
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
  };
}
