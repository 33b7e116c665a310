// Remembers the keys for which a test file has said that lower is better. The record settles that
// for the whole run, but `evaluatedBy` and a suite's gates cannot wait for it.
import { shared } from "../host/shared.js";
import type { Feedback } from "../host/wasm/run.js";
import type { EvalScope } from "./scope.js";

const said = shared("evals.directions", () => new WeakMap<object, Map<string, boolean>>());

export function withDirections(feedback: Feedback[], test: EvalScope | undefined): Feedback[] {
  if (!test) return feedback;
  const keys = said.get(test.file) ?? new Map<string, boolean>();
  said.set(test.file, keys);
  for (const each of feedback) {
    if (each.lowerIsBetter !== undefined) keys.set(each.key, each.lowerIsBetter);
    else if (keys.has(each.key)) each.lowerIsBetter = keys.get(each.key);
  }
  return feedback;
}
