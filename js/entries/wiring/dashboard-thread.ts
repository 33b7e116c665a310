// The script of each thread that `adjudge serve` starts.
import { parentPort, workerData } from "node:worker_threads";
import { takeJobs } from "../../apps/dashboard/threads/jobs.js";

if (parentPort) void takeJobs(parentPort, workerData as string);
