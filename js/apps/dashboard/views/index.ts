import { type CompareView, compareView } from "./compare.js";
import { type ProjectsView, type ThresholdsView, thresholdsView } from "./projects.js";
import { type RunsView, runsView, type RunView, runView, type TestView, testView } from "./runs.js";
import type { Scope } from "./scope.js";
import { type TrendsView, trendsView } from "./trends.js";

type ProjectView = TrendsView | RunsView | RunView | TestView | CompareView | ThresholdsView;

export interface ProblemView {
  page: "problem";
  status: number;
  message: string;
}

/** All that a page shows. It arrives inside the document, or alone as JSON. */
export type View = ProjectsView | ProblemView | (ProjectView & { slug: string });

/** By their paths under /projects/SLUG. */
export const PROJECT_VIEWS: Record<string, (scope: Scope) => ProjectView> = {
  "": trendsView,
  "/runs": runsView,
  "/runs/:run": runView,
  "/tests/:test": testView,
  "/compare": compareView,
  "/thresholds": thresholdsView,
};
