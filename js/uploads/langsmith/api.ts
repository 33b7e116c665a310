// What sync needs from LangSmith, whether it is reached by HTTP or through the user's `Client`.
import type { Example, NewDataset, NewExperiment } from "../../host/wasm/run.js";
import { AbortController, sleep } from "../../host/natives.js";

export interface Stored {
  id: string;
  name: string;
  tenant_id?: string;
}

/** A `read` gives undefined for what is not there, and a `create` for what already is. */
export interface Api {
  url: string;
  /** What must not be shown, if an error quotes it. */
  keys: string[];
  readDataset(name: string): Promise<Stored | undefined>;
  createDataset(dataset: NewDataset): Promise<Stored | undefined>;
  readExperiment(name: string): Promise<Stored | undefined>;
  createExperiment(experiment: NewExperiment): Promise<Stored | undefined>;
  readExample(id: string): Promise<unknown>;
  createExample(example: Example): Promise<unknown>;
  updateExample(example: Example): Promise<unknown>;
  sendRuns(body: string): Promise<unknown>;
  sendFeedback(body: string): Promise<unknown>;
  /** Waits for whatever was only queued. */
  flush(): Promise<unknown>;
}

export const REPLY_LIMIT_MS = 15_000;

export class TimedOut extends Error {}

export function statusOf(error: unknown): number | undefined {
  const { status, name } = Object(error) as { status?: unknown; name?: string };
  if (typeof status === "number") return status;
  return { LangSmithNotFoundError: 404, LangSmithConflictError: 409 }[name ?? ""];
}

/** For `catch`: turns one status into undefined. */
export function unless(status: number): (error: unknown) => undefined {
  return (error) => {
    if (statusOf(error) !== status) throw error;
  };
}

export async function inTime<T>(
  work: (signal: AbortSignal) => T | Promise<T>,
  limitMs = REPLY_LIMIT_MS,
): Promise<T> {
  const controller = new AbortController();
  const late = sleep(limitMs, controller.signal).then(() => {
    throw new TimedOut(`No reply in ${limitMs / 1000} s`);
  });
  late.catch(() => {});
  try {
    return await Promise.race([work(controller.signal), late]);
  } finally {
    controller.abort();
  }
}
