// The entry of the offline judge's helper threads.
import { parentPort } from "node:worker_threads";
import { serve } from "../../host/models/node/thread.js";

if (parentPort) serve(parentPort);
