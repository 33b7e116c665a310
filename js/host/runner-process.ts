// Names the test run that this worker belongs to, so that workers can share a file.
import { readEnv } from "./env.js";
import { readFile } from "./files.js";

const WORKER_VARIABLES = ["VITEST_WORKER_ID", "TEST_WORKER_INDEX", "JEST_WORKER_ID"];

/**
 * The runner's own process: this one, or its parent if the runner forked this one. Process ids
 * are used again, most of all in containers, so on Linux its start time is added, and elsewhere
 * `otherwise`.
 */
export function runnerProcess(otherwise?: number): string {
  const isThread = !process.getBuiltinModule("node:worker_threads").isMainThread;
  const isForked = !isThread && process.send !== undefined && WORKER_VARIABLES.some(readEnv);
  const pid = isForked || readEnv("NODE_TEST_CONTEXT") ? process.ppid : process.pid;
  const started = readFile(`/proc/${pid}/stat`)?.split(") ").at(-1)?.split(" ")[19];
  return [pid, started ?? otherwise].join("-");
}
