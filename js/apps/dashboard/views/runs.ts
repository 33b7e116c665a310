import { recentRuns, type RunSummary, summaryOf } from "../store/runs.js";
import { branchChoices, chosenBranch, chosenRun, type Scope } from "./scope.js";

const PAGE_SIZE = 25;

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
