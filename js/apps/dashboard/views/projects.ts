import type { ProjectThreshold } from "../../../host/wasm/run.js";
import type { Database } from "../store/database.js";
import { listProjects, type Project, thresholdsOf } from "../store/projects.js";
import { recentRuns, type RunSummary, summaryOf } from "../store/runs.js";
import type { Scope } from "./scope.js";

const RECENT_RUNS = 24;

export interface ProjectsView {
  page: "projects";
  projects: (Project & { recent: RunSummary[] })[];
}

export function projectsView(db: Database): ProjectsView {
  const projects = listProjects(db).map((project) => ({
    ...project,
    recent: recentRuns(db, project, { limit: RECENT_RUNS }).map((run) => summaryOf(db, run)),
  }));
  return { page: "projects", projects };
}

export interface ThresholdsView {
  page: "thresholds";
  thresholds: ProjectThreshold[];
}

export function thresholdsView({ db, project }: Scope): ThresholdsView {
  return { page: "thresholds", thresholds: thresholdsOf(db, project) };
}

export interface SettingsView {
  page: "settings";
  keepDays: number | null;
  runs: number;
}

export function settingsView({ project }: Scope): SettingsView {
  return { page: "settings", keepDays: project.keep_days, runs: project.runs };
}
