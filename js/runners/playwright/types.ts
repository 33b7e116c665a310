// The types that `@llmassert/playwright` exports, so that its users' imports still compile.
import type { Usage, Verdict } from "../../host/wasm/core.js";
import type { ReporterOptions } from "../../record/options.js";

export type TokenUsage = Usage;
export type ThresholdSource = Verdict["thresholdSource"];
export type FailureReason = NonNullable<Verdict["failureReason"]> | null;
export type AssertionType = "groundedness" | "pii" | "sentiment" | "schema" | "fuzzy";
export type RemoteThresholds = Partial<Record<AssertionType, number>> | null;

/** Every `Verdict` is one. */
export type AssertionResult = Pick<Verdict, "pass" | "score" | "reasoning">;

export type ReporterConfig = ReporterOptions & { projectSlug: string };
export type JSONReporterConfig = ReporterOptions;

interface JudgeDetails {
  fallbackUsed: boolean;
  thresholdSource?: ThresholdSource;
  inputTruncated?: boolean;
  injectionDetected?: boolean;
  rateLimited?: boolean;
  judgeBackoffMs?: number;
  failureReason?: FailureReason;
  judgeInputTokens?: number;
  judgeOutputTokens?: number;
  judgeCostUsd?: number;
}

export type HardenedResult = AssertionResult & JudgeDetails & { model: string; latencyMs: number };

/** An evaluation of the ingest payload, with its names in camel case. */
export interface EvaluationRecord extends JudgeDetails, Omit<AssertionResult, "pass"> {
  assertionType: AssertionType;
  testName: string;
  testFile?: string;
  inputText: string;
  contextText?: string;
  expectedValue?: string;
  result: Verdict["outcome"];
  judgeModel: string;
  judgeLatencyMs: number;
  threshold: number;
}

export type PreflightResult = { latencyMs: number } & (
  | { error: string; statusCode: number }
  | {
      status: "ok" | "quota_warning" | "quota_exceeded";
      project: { slug: string; name: string };
      quota: { evaluations_used: number; evaluation_limit: number; plan: string };
    }
);
