import { type Figures, type StoredTest, runCore } from "../../../host/wasm/run.js";
import { notFound } from "../refusal.js";
import type { Database } from "../store/database.js";
import { END, infoOf, recentRuns, type RunRow, type RunSummary } from "../store/runs.js";
import { summaryOf, talliesOf, withCases } from "../store/runs.js";
import { branchChoices, chosenBranch, chosenRun, type Scope } from "./scope.js";

const PAGE_SIZE = 25;
/** For one test in one run, the worst first. */
const MAX_EVALUATIONS_SHOWN = 40;
/** By the number that is stored. */
const STANDINGS = ["failed", "inconclusive", "passed"] as const;

export type Standing = (typeof STANDINGS)[number];

interface ResultRow {
  run: number;
  test: number;
  standing: 0 | 1 | 2;
  evaluations: number;
}

export interface Result extends StoredTest {
  test: number;
  standing: Standing;
  /** How many of its evaluations are not in `case`. */
  hidden: number;
}

function resultOf(db: Database, { run, test, standing, evaluations }: ResultRow): Result {
  const rows = db.all<{ json: string }>`SELECT json FROM (
      SELECT id, json FROM evaluations WHERE run = ${run} AND test = ${test}
      ORDER BY standing, id LIMIT ${MAX_EVALUATIONS_SHOWN}
    ) ORDER BY id`;
  const [stored] = withCases((cases) => {
    for (const { json } of rows) cases.add(String(test), json, true);
    return cases.take();
  });
  const hidden = evaluations - rows.length;
  return { ...(stored as StoredTest), test, standing: STANDINGS[standing], hidden };
}

export interface RunsView {
  page: "runs";
  branches: string[];
  runs: RunSummary[];
  hasOlder: boolean;
}

export function runsView(scope: Scope): RunsView {
  const { db, project } = scope;
  const query = { branch: chosenBranch(scope), before: chosenRun(scope, "before") };
  const runs = recentRuns(db, project, { ...query, limit: PAGE_SIZE + 1 });
  return {
    page: "runs",
    branches: branchChoices(scope),
    runs: runs.slice(0, PAGE_SIZE).map((run) => summaryOf(db, run)),
    hasOlder: runs.length > PAGE_SIZE,
  };
}

export interface RunView extends RunSummary {
  page: "run";
  metadata: [string, string][];
  kinds: { kind: string; figures: Figures }[];
  /** The number of tests that match the search. */
  standings: Record<Standing, number>;
  results: Result[];
  pager: { page: number; size: number; total: number };
}

export function runView(scope: Scope): RunView {
  const { db, given } = scope;
  const run = chosenRun(scope, "run") ?? notFound("run");
  const search = given.search?.trim() ?? "";
  const matches = db.all<ResultRow>`SELECT results.* FROM results WHERE run = ${run.id}
      AND (${search} = '' OR instr((SELECT lower(title) FROM tests WHERE id = test), lower(${search})))
    ORDER BY standing, test`;
  const having = (name?: string): ResultRow[] =>
    matches.filter((row) => STANDINGS[row.standing] === name);
  const chosen = given.standing ? having(given.standing) : matches;
  const lastPage = Math.ceil(chosen.length / PAGE_SIZE) - 1;
  const page = Math.max(0, Math.min(Math.trunc(Number(given.page)) || 0, lastPage));
  const [failed = 0, inconclusive = 0, passed = 0] = STANDINGS.map((name) => having(name).length);
  return {
    page: "run",
    ...summaryOf(db, run),
    metadata: infoOf(run).metadata,
    kinds: talliesOf(db, run)
      .filter(({ kind }) => kind !== "")
      .map(({ kind, tally }) => ({ kind, figures: runCore().figures(tally) })),
    standings: { failed, inconclusive, passed },
    results: chosen.slice(page * PAGE_SIZE, (page + 1) * PAGE_SIZE).map((row) => resultOf(db, row)),
    pager: { page, size: PAGE_SIZE, total: chosen.length },
  };
}

export interface TestView {
  page: "test";
  title: string;
  /** The newest first. */
  history: (Result & RunSummary)[];
  hasOlder: boolean;
}

export function testView(scope: Scope): TestView {
  const { db, project, given } = scope;
  const test =
    db.get<{ id: number; title: string }>`SELECT id, title FROM tests
      WHERE id = ${given.test ?? ""} AND project = ${project.id}` ?? notFound("test");
  const { started_at, id } = chosenRun(scope, "before") ?? END;
  const rows = db.all<ResultRow & RunRow>`SELECT * FROM results JOIN runs ON runs.id = run
    WHERE test = ${test.id} AND (results.started_at, run) < (${started_at}, ${id})
    ORDER BY results.started_at DESC, run DESC LIMIT ${PAGE_SIZE + 1}`;
  const history = rows
    .slice(0, PAGE_SIZE)
    .map((row) => ({ ...resultOf(db, row), ...summaryOf(db, row) }));
  return { page: "test", title: test.title, history, hasOlder: rows.length > PAGE_SIZE };
}
