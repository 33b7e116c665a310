/* eslint-disable @typescript-eslint/no-explicit-any -- Evaluators must fit any test unannotated. */
import type { Verdict } from "../host/wasm/core.js";

export interface EvaluationResult {
  /** What the score is called in summaries. Default: `name`, else the evaluator's own name. */
  key?: string;
  name?: string;
  score?: number | boolean | null;
  /** The evaluator's own ruling, which `evaluatedBy` follows. It is the score if there is no other. */
  pass?: boolean;
  /** Says that a smaller score is a better one. A latency, token count or cost is so already. */
  lowerIsBetter?: boolean;
  /** A label, or other data that is not a score. */
  value?: unknown;
  comment?: string;
  correction?: object;
  evaluatorInfo?: object;
  sourceRunId?: string;
  /** In LangSmith, the run that it is about, if not the test's own. */
  targetRunId?: string;
  feedbackConfig?: object;
  metadata?: object;
}

export interface FeedbackCreate extends EvaluationResult {
  key: string;
  run_id?: string;
  feedbackSourceType?: string;
}

type Result = EvaluationResult | Verdict | number | boolean;
type Results = Result | readonly (Result | null)[] | { results: readonly (Result | null)[] } | null;
export type EvaluatorReturn = Results | PromiseLike<Results>;

/** What an evaluator of one parameter gets. The last three are other names for the first three. */
export interface EvaluatorArguments<Input = any, Output = any, Expected = any> {
  input: Input;
  output: Output;
  expected: Expected;
  /** The test's `metadata`, and its row's other columns. */
  metadata: Record<string, any>;
  inputs: Input;
  outputs: Output;
  referenceOutputs: Expected;
}

/** Takes `(input, output, expected, metadata)` or, if it declares one parameter, `EvaluatorArguments`. */
export type Evaluator<Input = any, Output = any, Expected = any> = (
  input: Input & EvaluatorArguments<Input, Output, Expected>,
  output: Output,
  expected: Expected,
  metadata: Record<string, any>,
) => EvaluatorReturn;

export type SimpleEvaluator<Return = EvaluatorReturn> = (
  input: any,
  output?: any,
  expected?: any,
  metadata?: any,
) => Return;

export interface EvaluatorOptions {
  /** How it takes its arguments, in place of going by the number of its parameters. */
  form?: "positional" | "object";
  /** What its score is called. */
  key?: string;
  /** Says that a smaller score is a better one, for each result that does not say. */
  lowerIsBetter?: boolean;
}

export interface EvaluatedByOptions {
  /** The least score that passes, by default 0.7. Where lower is better, the most, by default 0.3. */
  threshold?: number;
}

/** A limit on the mean, or limits such as `{ mean: 800, p95: 2000 }`. */
type ScoreLimit = number | { mean?: number; [percentile: `p${number}`]: number };

export interface ScoreGates {
  /** The least that each key may score over the suite. A key with no scores fails too. */
  minScores?: Record<string, ScoreLimit>;
  /** The most that each key may score over the suite, as in `{ latencyMs: { p95: 2000 } }`. */
  maxScores?: Record<string, ScoreLimit>;
}
