// Refuses the options of a test or suite that would otherwise be ignored without a word.
import { AdjudgeError, rethrow } from "../host/error.js";
import { toData } from "../assert/values.js";
import { runCore } from "../host/wasm/run.js";
import { isMetadata } from "./metadata.js";

/** With no others, as in most tests, there is nothing to check and no wasm to load. */
const NEVER_WRONG = new Set([
  "id",
  "input",
  "expected",
  "evaluators",
  "metadata",
  "timeout",
  "concurrent",
  "retry",
]);

export function checkOptions(owner: "test" | "suite", options: Record<string, unknown>): void {
  const { evaluators = [], repetitions, minPassRate, minScores, maxScores } = options;
  if (!Array.isArray(evaluators) || evaluators.some((each) => typeof each !== "function")) {
    throw new AdjudgeError("invalid_argument", "`evaluators` must be an array of functions.");
  }
  if (options.metadata !== undefined && !isMetadata(options.metadata)) {
    const problem = '`metadata` must be an object, such as { topic: "billing" }.';
    throw new AdjudgeError("invalid_argument", problem);
  }
  const names = Object.keys(options).filter((name) => options[name] !== undefined);
  if (names.every((name) => NEVER_WRONG.has(name))) return;
  try {
    runCore().checkOptions(
      owner === "suite",
      names,
      toData({ repetitions, minPassRate, minScores, maxScores }),
    );
  } catch (thrown) {
    rethrow(thrown);
  }
}

const LANGSMITH_FIELDS = ["inputs", "referenceOutputs", "id", "split", "metadata", "config"];

/** The options that a row of `each` gives its test. Any value may be a row. */
export function optionsOfRow(row: unknown, hasEvaluators: boolean): Record<string, unknown> {
  if (typeof row !== "object" || row === null) return hasEvaluators ? { input: row } : {};
  const { input, expected, evaluators, inputs } = row as Record<string, unknown>;
  if ("input" in row) return { input, expected, ...(Array.isArray(evaluators) && { evaluators }) };
  const isLangSmithRow =
    typeof inputs === "object" &&
    !Array.isArray(inputs) &&
    Object.keys(row).every((name) => LANGSMITH_FIELDS.includes(name));
  if (isLangSmithRow) return { inputs };
  return hasEvaluators ? { input: row, expected } : {};
}
