// The entry of the offline judge's helper threads.
import { parentPort, workerData } from "node:worker_threads";
import { serve } from "../../host/models/node/thread.js";

if (parentPort) serve(parentPort, workerData as Int32Array);
