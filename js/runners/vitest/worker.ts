import type { RunnerTask, SerializedConfig } from "vitest";

interface WorkerState {
  config: SerializedConfig & { runner?: string };
  current?: RunnerTask;
  providedContext?: Record<string, unknown>;
}

/** Vitest's state in this worker, if this is one. Reading it needs no import of Vitest. */
export function vitestWorker(): WorkerState | undefined {
  return (globalThis as { __vitest_worker__?: WorkerState }).__vitest_worker__;
}

/** The name under which the reporter provides the dashboard's thresholds. */
export const THRESHOLDS = "adjudge:thresholds";
