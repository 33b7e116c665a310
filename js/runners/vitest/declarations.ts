// What `test` and `describe` were given beyond Vitest's own options.
import type { RunnerTask, RunnerTestCase } from "vitest";
import { shared } from "../../host/shared.js";
import type { Evaluator } from "../../evals/types.js";

/** Options that a suite also takes, for all the tests in it. */
export interface EvalOptions<Input = never, Output = never, Expected = never> {
  /** Each scores the output. A low score doesn't fail the test; an evaluator that throws does. */
  evaluators?: readonly Evaluator<Input, Output, Expected>[];
  /** Given to evaluators and recorded, so that results can be sliced by it. */
  metadata?: object;
  /** How many times the body runs. It stays one test. */
  repetitions?: number;
  /** The share of the repetitions that must pass, from 0 to 1. Default: 1. */
  minPassRate?: number;
  /** A LangSmith `Client` to upload with. */
  client?: object;
  /** The LangSmith dataset that holds the example. */
  datasetName?: string;
  /** The LangSmith project that holds the run. */
  projectName?: string;
  /** Turns uploads to LangSmith on or off. */
  enableTestTracking?: boolean;
}

export interface Declared extends EvalOptions {
  input?: unknown;
  expected?: unknown;
  /** For a test that is itself one repetition of several: which one. */
  firstSample?: number;
  /** Whether its own code skips it, or a suite that it is in. A filter does not count. */
  isSwitchedOff?: boolean;
  /** Where the test was declared. */
  site?: Error;
  [other: string]: unknown;
}

export interface Declaration {
  /** The test's own options over those of its suites. */
  options: Declared;
  /** Whether it is an eval: a test with an input, whose return value is its output. */
  hasInput: boolean;
}

export const declared = shared("vitest.declared", () => new WeakMap<object, Declared>());
const resolved = new WeakMap<RunnerTestCase, Declaration>();

/** The inner options win, except that evaluators and metadata add up. */
export function inherit(outer: Declared, inner: Declared = {}): Declared {
  const given = Object.entries(inner).filter(([key, v]) => v !== undefined || key === "input");
  const evaluators = [...(outer.evaluators ?? []), ...(inner.evaluators ?? [])];
  const metadata = outer.metadata && { metadata: { ...outer.metadata, ...inner.metadata } };
  return { ...outer, ...Object.fromEntries(given), evaluators, ...metadata };
}

export function optionsOf(task: RunnerTask | undefined): Declared {
  if (!task) return {};
  const own = declared.get(task);
  return own ? inherit(optionsOf(task.suite), own) : optionsOf(task.suite);
}

export function declarationOf(task: RunnerTestCase): Declaration {
  let declaration = resolved.get(task);
  if (!declaration) {
    declaration = { options: optionsOf(task), hasInput: "input" in (declared.get(task) ?? {}) };
    resolved.set(task, declaration);
  }
  return declaration;
}

/** Whether what the test returns is an output, for its evaluators and those of its suites. */
export function isEval(task: RunnerTestCase): boolean {
  return declarationOf(task).hasInput || Boolean(declared.get(task)?.evaluators);
}
