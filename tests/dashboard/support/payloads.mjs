import { createHash, randomUUID } from "node:crypto";

export const evaluation = (fields = {}) => ({
  assertion_type: "groundedness",
  test_name: "refund",
  test_file: "tests/bot.spec.ts",
  input_text: "You have 30 days.",
  result: "pass",
  score: 0.9,
  reasoning: "Supported.",
  judge_model: "judge-1",
  judge_latency_ms: 120,
  fallback_used: false,
  threshold: 0.7,
  ...fields,
});

export const evaluations = (count, fields = () => ({})) =>
  Array.from({ length: count }, (_, index) =>
    evaluation({ test_name: `test ${index}`, ...fields(index) }),
  );

export const payload = (slug, all = [evaluation()], run = {}) => ({
  project_slug: slug,
  run_id: randomUUID(),
  run: { started_at: "2026-03-01T10:00:00.000Z", ...run },
  evaluations: all,
});

/** A part of a payload, as our reporter would send it. */
export const batchOf = (whole, first, end) => ({
  ...whole,
  batch_id: `${whole.run_id}:${first}-${end}`,
  evaluations: whole.evaluations.slice(first, end),
});

/** A case of a run record. With a `score`, it has one check. */
export function testCase(name, { score, ...fields } = {}) {
  const pass = score >= 0.7;
  const verdict = {
    pass,
    outcome: pass ? "pass" : "fail",
    negated: false,
    score,
    reasoning: pass ? "Supported." : "Invented.",
    threshold: 0.7,
    thresholdSource: "default",
    judge: "judge-1",
    findings: [],
    parts: [],
    latencyMs: 120,
    fallbackUsed: false,
    backoffMs: 0,
    inputTruncated: false,
    cached: false,
  };
  const check = { matcher: "toBeGroundedIn", kind: "grounded", negated: false, arguments: {} };
  const status = score === undefined || pass ? "passed" : "failed";
  const assertions = [{ ...check, output: `Reply to ${name}.`, verdict }];
  return {
    id: createHash("sha256").update(name).digest("hex").slice(0, 16),
    file: "bot.test.js",
    suite: ["returns"],
    name,
    status,
    errors: status === "failed" ? [{ message: "toBeGroundedIn: Invented." }] : [],
    attempts: 1,
    cost: { usd: 0, inputTokens: 0, outputTokens: 0, unpriced: 0 },
    durationMs: 5,
    samples: score === undefined ? [] : [{ status, outputs: [], assertions, feedback: [] }],
    ...fields,
  };
}

export const testCases = (count, fields = () => ({ score: 0.9 })) =>
  Array.from({ length: count }, (_, index) => testCase(`test ${index}`, fields(index)));

export function record(cases = testCases(2), { branch, ...fields } = {}) {
  const { startedAt = "2026-03-01T10:00:00.000Z" } = fields;
  return {
    version: 1,
    id: randomUUID(),
    startedAt,
    finishedAt: startedAt,
    runner: { name: "vitest", version: "5.0.0" },
    interrupted: false,
    git: { branch },
    metadata: {},
    errors: [],
    cases,
    ...fields,
  };
}
