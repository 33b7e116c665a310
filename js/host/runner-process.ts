// Names the test run that this worker belongs to, so that workers can share a file.
import { readEnv } from "./env.js";
import { readFile } from "./files.js";

const SEAT_VARIABLES = ["VITEST_POOL_ID", "TEST_PARALLEL_INDEX", "JEST_WORKER_ID"];

/** The number that a runner gives to one worker at a time, if this is a worker. */
export const workersSeat = (): string | undefined => SEAT_VARIABLES.map(readEnv).find(Boolean);

/**
 * The runner's own process: this one, or its parent if the runner forked this one. Process ids
 * are used again, most of all in containers, so on Linux its start time is added, and elsewhere
 * `otherwise`.
 */
export function runnerProcess(otherwise?: number): string {
  const isThread = !process.getBuiltinModule("node:worker_threads").isMainThread;
  const isForked = !isThread && process.send !== undefined && workersSeat() !== undefined;
  const pid = isForked || readEnv("NODE_TEST_CONTEXT") ? process.ppid : process.pid;
  const started = readFile(`/proc/${pid}/stat`)?.split(") ").at(-1)?.split(" ")[19];
  return `pid${[pid, started ?? otherwise].join("-")}`;
}

/** Whether `name` ends in what `runnerProcess` gave, and that process is gone. */
export function hasEnded(name: string): boolean {
  const pid = /-pid(\d+)-\d*$/.exec(name)?.[1];
  try {
    return pid !== undefined && !process.kill(Number(pid), 0);
  } catch (error) {
    return (error as { code?: string }).code === "ESRCH";
  }
}
