// The script of the thread that sends a request while the process exits.
import { workerData } from "node:worker_threads";
import { answerOrder, type Order } from "../../uploads/at-exit.js";

if (workerData) void answerOrder(workerData as Order);
