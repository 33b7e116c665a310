/* eslint-disable @typescript-eslint/no-explicit-any -- The published API's types are as loose. */
import type { ScoreGates } from "../../../evals/types.js";

type Fields = Record<string, any>;

export interface LangSmithJestlikeWrapperConfig {
  /** Declares the test this many times, as `NAME, run 0` and so on. */
  repetitions?: number;
  enableTestTracking?: boolean;
  /** The name, type, tags and metadata of the test's run. */
  name?: string;
  run_type?: string;
  tags?: string[];
  metadata?: Fields;
}

export interface LangSmithJestlikeWrapperParams<I, O> {
  /** The example's UUID. Default: one that follows from its content. */
  id?: string;
  inputs: I;
  referenceOutputs?: O;
  split?: string | string[];
  metadata?: Fields;
  config?: LangSmithJestlikeWrapperConfig;
}

export interface LangSmithJestlikeDescribeWrapperConfig extends ScoreGates {
  /** A LangSmith `Client` to upload with. */
  client?: object;
  enableTestTracking?: boolean;
  /** Takes the place of the suite's name, as title and as dataset. */
  testSuiteName?: string;
  /** The name, description and metadata of the experiment. */
  projectName?: string;
  description?: string | null;
  metadata?: Fields | null;
}

export type LangSmithJestlikeDescribeWrapper = (
  name: string,
  fn: () => void | Promise<void>,
  config?: LangSmithJestlikeDescribeWrapperConfig,
) => void;

/** One suite, and one experiment on the same dataset, for each variant. */
export type VariantsWrapper = <Variants extends object>(
  variants: Variants & { length?: never },
) => (
  name: string,
  fn: (variant: Variants[keyof Variants]) => void | Promise<void>,
  config?: LangSmithJestlikeDescribeWrapperConfig,
) => void;

/** The ids are absent when nothing is uploaded. */
export interface LangSmithJestlikeTestMetadata {
  exampleId?: string;
  experimentId?: string;
  datasetId?: string;
  testTrackingEnabled: boolean;
  repetition: number;
  split?: string | string[];
}

export type LangSmithJestlikeTestFunction<I, O> = (
  data: { inputs: I; referenceOutputs?: O; testMetadata: LangSmithJestlikeTestMetadata } & Fields,
) => unknown;

export interface SimpleEvaluationResult {
  key: string;
  score: number | boolean;
  comment?: string;
  lowerIsBetter?: boolean;
}

export type SimpleEvaluator = (example: {
  inputs: Fields;
  outputs: Fields;
  referenceOutputs: Fields;
}) => SimpleEvaluationResult | Promise<SimpleEvaluationResult>;

export type Declare = <I extends Fields = Fields, O extends Fields = Fields>(
  name: string,
  params: LangSmithJestlikeWrapperParams<I, O> & Fields,
  fn: LangSmithJestlikeTestFunction<I, O>,
  timeout?: number,
) => void;

export type DeclareEach = <I extends Fields = Fields, O extends Fields = Fields>(
  rows: readonly (Omit<LangSmithJestlikeWrapperParams<I, O>, "config"> & Fields)[],
  config?: LangSmithJestlikeWrapperConfig,
) => (name: string, fn: LangSmithJestlikeTestFunction<I, O>, timeout?: number) => void;
