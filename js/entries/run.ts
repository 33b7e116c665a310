import type { Run } from "../host/wasm/run.js";
import { openRecord } from "../record/store.js";

export type { Assertion, Case, Feedback, Run, Sample } from "../host/wasm/run.js";

/**
 * Reads one run's records, with its shards merged. A folder stands for its latest run, and the
 * default is `.adjudge/runs`.
 *
 * @example
 * const failed = readRun().cases.filter(({ status }) => status === "failed");
 */
export function readRun(paths?: string | string[]): Run {
  const record = openRecord(typeof paths === "string" ? [paths] : paths);
  try {
    return record.data();
  } finally {
    record.free();
  }
}
