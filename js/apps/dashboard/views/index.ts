import type { Database } from "../store/database.js";
import { type CompareView, compareView } from "./compare.js";
import { type ProjectsView, type SettingsView, settingsView } from "./projects.js";
import { type ThresholdsView, thresholdsView } from "./projects.js";
import { type RunView, runView, type TestView, testView } from "./run.js";
import { type RunsView, runsView } from "./runs.js";
import { type Given, scopeOf } from "./scope.js";
import { type TrendsView, trendsView } from "./trends.js";

type ProjectView =
  TrendsView | RunsView | RunView | TestView | CompareView | ThresholdsView | SettingsView;

export interface ProblemView {
  page: "problem";
  status: number;
  message: string;
}

/** All that a page shows. It arrives inside the document, or alone as JSON. */
export type View = ProjectsView | ProblemView | (ProjectView & { slug: string });

/** By their paths under /projects/SLUG. */
export const PROJECT_VIEWS = {
  "": { make: trendsView, readsRuns: false },
  "/runs": { make: runsView, readsRuns: false },
  "/runs/:run": { make: runView, readsRuns: true },
  "/tests/:test": { make: testView, readsRuns: true },
  "/compare": { make: compareView, readsRuns: true },
  "/thresholds": { make: thresholdsView, readsRuns: false },
  "/settings": { make: settingsView, readsRuns: false },
};

export type ViewPath = keyof typeof PROJECT_VIEWS;

/** JSON that can stand inside a script element. */
export const viewJson = (view: View): string => JSON.stringify(view).replaceAll("<", "\\u003c");

export function projectPage(db: Database, path: ViewPath, given: Given): string {
  return db.snapshot(() => {
    const scope = scopeOf(db, given);
    return viewJson({ ...PROJECT_VIEWS[path].make(scope), slug: scope.project.slug });
  });
}
