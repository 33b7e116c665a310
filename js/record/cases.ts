// Turns what a runner and the recorder know about a test into a case, for any runner.
import type { Case, Problem, Sample } from "../host/wasm/run.js";
import type { Identified, Row } from "./ids.js";
import { placedIn } from "./frames.js";
import { withSafeDiff } from "./problem.js";
import { countedAttempts, type RecordedAttempt, type RecordedTest } from "./recorder.js";

/** One `describe.variants` that a test is in. */
export interface VariantLevel {
  /** The title of the suite that holds all of the variants. */
  suite: string;
  name: string;
  position: number;
}

/** A variant inside another is a variant of its own, named after both. */
export const variantName = (levels: Pick<VariantLevel, "name">[]): string =>
  levels.map(({ name }) => name).join(" / ");

/** The runner's view of a test. Only `recorded` is redacted. */
export interface TestReport extends Pick<
  Case,
  | "project"
  | "file"
  | "line"
  | "suite"
  | "name"
  | "status"
  | "attempts"
  | "startedAt"
  | "durationMs"
> {
  errors: Problem[];
  /** In full, the values that its errors or its title may show cut short. */
  wholeValues?: string[];
  /** One place for each of its suites, and a last one for the test. */
  rows?: (Row | null | undefined)[];
  /** Outermost first. Their own suites are in neither `suite` nor `rows`. */
  variants?: VariantLevel[];
  recorded: RecordedTest | undefined;
}

/** `hints` are read for private values, and not kept. */
export type Redact = <T>(value: T, hints?: string[]) => T;

export function redactProblem<T extends Problem>(problem: T, redact: Redact, hints?: string[]): T {
  return withSafeDiff(problem, redact(problem, hints)) as T;
}

/** A redacted name gains its number, so that two of them stay apart. */
function variantOf(levels: VariantLevel[], redact: Redact): Case["variant"] {
  if (levels.length === 0) return undefined;
  const shown = levels.map(({ name, position }) => {
    const safe = redact(name);
    return { name: safe === name ? name : `${safe} ${position + 1}` };
  });
  return { name: variantName(shown), suite: redact(levels.map(({ suite }) => suite).join(" / ")) };
}

/** The case, and the samples of the attempts that a retry replaced. */
export function toCase(
  ids: Identified,
  test: TestReport,
  redact: Redact,
  root: string,
): [Case, Sample[]] {
  const { recorded, wholeValues, variants = [], ...report } = test;
  const all = recorded?.attempts ?? [];
  const counted = countedAttempts(all);
  const superseded = all.filter((attempt) => !counted.includes(attempt));
  const last = counted.at(-1);

  // The recorder's texts are better redacted: it knew what the test's own checks had found.
  const ownErrors = counted.flatMap(({ errors }) => errors);
  const errors =
    ownErrors.length > 0
      ? ownErrors.map((error) => placedIn(root, error))
      : test.errors.map((error) => redactProblem(error, redact, wholeValues));
  const placed = (sample: Sample): Sample =>
    sample.error ? { ...sample, error: placedIn(root, sample.error) } : sample;
  // A runner prints values in a title as it does in a message.
  const titles = { message: [last?.name ?? test.name, ...test.suite] };
  const [name = "", ...suite] = redact(titles, wholeValues).message;
  const draft: Case = {
    ...report,
    ...ids,
    name,
    suite,
    variant: variantOf(variants, redact),
    errors: test.status === "failed" ? errors : [],
    cost: { usd: 0, inputTokens: 0, outputTokens: 0, unpriced: 0 },
    input: last?.input,
    expected: last?.expected,
    metadata: last?.metadata,
    passRate: totalPassRate(counted),
    samples: counted.flatMap(({ samples }) => samples.map(placed)),
  };
  return [draft, superseded.flatMap(({ samples }) => samples)];
}

function totalPassRate(attempts: RecordedAttempt[]): Case["passRate"] {
  const rates = attempts.flatMap(({ passRate }) => passRate ?? []);
  if (rates.length === 0) return undefined;
  return rates.reduce((total, rate) => ({
    ...rate,
    passed: total.passed + rate.passed,
    failed: total.failed + rate.failed,
    inconclusive: total.inconclusive + rate.inconclusive,
  }));
}
