import { randomUUID } from "node:crypto";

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
