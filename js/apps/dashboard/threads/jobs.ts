// What the server hands to its threads. Arguments and results are plain data.
import type { MessagePort } from "node:worker_threads";
import { describeError, toError } from "../../../host/error.js";
import { Refusal } from "../refusal.js";
import { recountListed } from "../store/counts.js";
import { type Database, openDatabase } from "../store/database.js";
import { deleteProject, deleteRun, expireRun } from "../store/removal.js";
import { projectPage } from "../views/index.js";
import { type Given, requiredRun, scopeOf } from "../views/scope.js";
import { receive } from "./receive.js";

const JOBS = {
  receive,
  recountListed,
  expireRun,
  emptyLog: (db: Database) => db.emptyLog(),
  projectPage,
  deleteRun: (db: Database, given: Given) => deleteRun(db, () => requiredRun(scopeOf(db, given))),
  deleteProject: (db: Database, given: Given) => deleteProject(db, scopeOf(db, given).project),
};

export type Jobs = typeof JOBS;

export interface Order {
  name: keyof Jobs;
  given: unknown[];
}

export type Answer =
  { value: unknown } | { refusal: ConstructorParameters<typeof Refusal> } | { failure: string };

function answer(db: Database, { name, given }: Order): Answer {
  try {
    return { value: (JOBS[name] as (db: Database, ...given: unknown[]) => unknown)(db, ...given) };
  } catch (error) {
    if (!(error instanceof Refusal)) return { failure: describeError(toError(error)) };
    return { refusal: [error.status, error.code, error.message, error.details] };
  }
}

export async function takeJobs(port: MessagePort, file: string): Promise<void> {
  const db = await openDatabase(file, { create: false });
  port.on("message", (order: Order) => port.postMessage(answer(db, order)));
}
