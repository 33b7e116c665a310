import { AdjudgeError, rethrow } from "../host/error.js";
import type { SampleLog } from "../record/sample-log.js";
import { runCore } from "../host/wasm/run.js";
import { withDirections } from "./directions.js";
import { currentEval } from "./scope.js";
import type { FeedbackCreate } from "./types.js";

function currentLog(caller: string): SampleLog {
  const test = currentEval();
  if (test) return test.log;
  const problem = `${caller} was called outside a test, so there is nothing to attach it to.`;
  throw new AdjudgeError("invalid_argument", `${problem} Call it in a test or its hooks.`);
}

/**
 * Records scores or remarks on the running test. They never fail it.
 *
 * @example
 * logFeedback({ key: "cites_source", score: reply.includes("http") });
 */
export function logFeedback(feedback: FeedbackCreate | readonly FeedbackCreate[]): void {
  const log = currentLog("logFeedback");
  for (const each of [feedback].flat()) {
    try {
      const read = runCore().readFeedback(log.snapshots.take(each));
      log.addFeedback(withDirections([read], currentEval()));
    } catch (thrown) {
      rethrow(thrown);
    }
  }
}

/** Records a value on the running test. If the test returns nothing, the last is its output. */
export function logOutputs(output: unknown): void {
  currentLog("logOutputs").logOutput(output);
}
