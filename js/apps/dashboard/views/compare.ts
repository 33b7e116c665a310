import type { Comparison, StoredCases } from "../../../host/wasm/run.js";
import { Refusal } from "../refusal.js";
import type { Database } from "../store/database.js";
import { recentRuns, type RunRow, type RunSummary, summaryOf, withCases } from "../store/runs.js";
import { chosenRun, type Scope } from "./scope.js";

const RUN_CHOICES = 50;
const MAX_EVALUATIONS = 200_000;

export interface CompareView {
  page: "compare";
  choices: RunSummary[];
  /** Absent until there are two runs. */
  pair?: { base: RunSummary; head: RunSummary; comparison: Comparison };
}

function load(db: Database, run: RunRow, cases: StoredCases): RunSummary {
  const summary = summaryOf(db, run);
  if (summary.figures.evaluations > MAX_EVALUATIONS) {
    const message = `This page compares runs of at most ${MAX_EVALUATIONS} evaluations. Use \`adjudge compare\` on their records.`;
    throw new Refusal(400, "RUN_TOO_LARGE", message);
  }
  const rows = db.each<{ test: number; json: string }>`
    SELECT test, json FROM evaluations WHERE run = ${run.id} ORDER BY test, id`;
  for (const { test, json } of rows) cases.add(String(test), json, false);
  cases.interrupted = summary.info.interrupted;
  return summary;
}

/** By default, the newest run against the one before it on its branch, or else on any branch. */
export function compareView(scope: Scope): CompareView {
  const { db, project } = scope;
  const recent = recentRuns(db, project, { limit: RUN_CHOICES });
  const head = chosenRun(scope, "head") ?? recent[0];
  const before = (branch?: { id: number }): RunRow | undefined =>
    recentRuns(db, project, { branch, before: head, limit: 1 })[0];
  const other = recent.find((run) => run.id !== head?.id);
  const base = chosenRun(scope, "base") ?? before(head && { id: head.branch }) ?? before() ?? other;
  if (!head || !base) return { page: "compare", choices: [] };

  const choices = new Map([...recent, head, base].map((run) => [run.id, summaryOf(db, run)]));
  const pair = withCases((baseCases) =>
    withCases((headCases) => ({
      base: load(db, base, baseCases),
      head: load(db, head, headCases),
      comparison: baseCases.compareWith(headCases),
    })),
  );
  return { page: "compare", choices: [...choices.values()], pair };
}
