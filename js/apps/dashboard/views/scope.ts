import { notFound } from "../refusal.js";
import type { Database } from "../store/database.js";
import {
  type Branch,
  findBranch,
  findProject,
  type Project,
  recentBranches,
} from "../store/projects.js";
import { findRun, type RunRow } from "../store/runs.js";

const BRANCH_CHOICES = 50;

/** The parameters of an address, from its path and its query. */
export type Given = Partial<Record<string, string>>;

/** What a project's page is made from. */
export interface Scope {
  db: Database;
  project: Project;
  given: Given;
}

export function scopeOf(db: Database, given: Given): Scope {
  return { db, given, project: findProject(db, given.slug ?? "") ?? notFound("project") };
}

export function chosenBranch({ db, project, given }: Scope): Branch | undefined {
  if (given.branch === undefined) return undefined;
  return findBranch(db, project, given.branch) ?? notFound("branch");
}

export function chosenRun({ db, project, given }: Scope, parameter: string): RunRow | undefined {
  const uuid = given[parameter];
  return uuid === undefined ? undefined : (findRun(db, project, uuid) ?? notFound("run"));
}

export const requiredRun = (scope: Scope): RunRow => chosenRun(scope, "run") ?? notFound("run");

export function branchChoices({ db, project, given }: Scope): string[] {
  const names = recentBranches(db, project, BRANCH_CHOICES).map(({ name }) => name);
  return [...new Set([...names, ...(given.branch === undefined ? [] : [given.branch])])];
}
