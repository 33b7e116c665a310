// The pages that show tests: one run as the report shows it, and one test run by run.
import { type Entry, type RunOverview, type RunRecord, runCore } from "../../../host/wasm/run.js";
import { notFound } from "../refusal.js";
import { hash } from "../store/credentials.js";
import type { Branch } from "../store/projects.js";
import { recordOf } from "../store/records.js";
import { END, recentRuns, type RunRow, type RunSummary, summaryOf } from "../store/runs.js";
import { branchChoices, chosenBranch, chosenRun, requiredRun, type Scope } from "./scope.js";

const PAGE_SIZE = 25;
/** Of the tests in one page. The worst come first, and the totals count them all. */
const MAX_BYTES = 50_000_000;

/** Uses up `record`. */
function reportOf(record: RunRecord): { overview: RunOverview; entries: Entry[] } {
  const data = new (runCore().ReportData)(record);
  try {
    const entries: Entry[] = [];
    for (let bytes = 0, json; bytes < MAX_BYTES && (json = data.takeEntries(PAGE_SIZE));) {
      entries.push(...(JSON.parse(new TextDecoder().decode(json)) as Entry[]));
      bytes += json.length;
    }
    return { overview: data.overview(), entries };
  } finally {
    data.free();
  }
}

export interface RunView extends RunSummary {
  page: "run";
  overview: RunOverview;
  entries: Entry[];
  hasEarlier: boolean;
}

export function runView(scope: Scope): RunView {
  const { db, project } = scope;
  const run = requiredRun(scope);
  const hasEarlier = recentRuns(db, project, { before: run, limit: 1 }).length > 0;
  return { page: "run", ...summaryOf(db, run), ...reportOf(recordOf(db, run)), hasEarlier };
}

export interface TestView {
  page: "test";
  title: string;
  branch: string;
  branches: string[];
  /** On that branch, the newest first. */
  history: (RunSummary & { entry: Entry })[];
  hasOlder: boolean;
}

/** The address may hold a case's id, its hash, or the number that 0.1.0 put there. */
function chosenTest({ db, project, given }: Scope): { id: number; title: string } {
  const name = given.test ?? "";
  return (
    db.get`SELECT id, title FROM tests
      WHERE project = ${project.id} AND hash IN (${hash(name)}, ${name})` ??
    db.get`SELECT id, title FROM tests WHERE id = ${name} AND project = ${project.id}` ??
    notFound("test")
  );
}

/** By default, on the branch where it last ran. */
export function testView(scope: Scope): TestView {
  const { db } = scope;
  const test = chosenTest(scope);
  const branch =
    chosenBranch(scope) ??
    db.one<Branch>`SELECT branches.id, name FROM results
      JOIN runs ON runs.id = run JOIN branches ON branches.id = branch
      WHERE test = ${test.id} ORDER BY results.started_at DESC, run DESC LIMIT 1`;
  const { started_at, id } = chosenRun(scope, "before") ?? END;
  const runs = db.all<RunRow>`SELECT runs.* FROM results CROSS JOIN runs ON runs.id = run
    WHERE test = ${test.id} AND branch = ${branch.id}
      AND (results.started_at, run) < (${started_at}, ${id})
    ORDER BY results.started_at DESC, run DESC LIMIT ${PAGE_SIZE + 1}`;
  const history = runs.slice(0, PAGE_SIZE).flatMap((run) => {
    const { entries } = reportOf(recordOf(db, run, test.id));
    return entries.map((entry) => ({ ...summaryOf(db, run), entry }));
  });
  return {
    page: "test",
    title: test.title,
    branch: branch.name,
    branches: [...new Set([...branchChoices(scope), branch.name])],
    history,
    hasOlder: runs.length > PAGE_SIZE,
  };
}
