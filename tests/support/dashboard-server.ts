// A dashboard on loopback that refuses what LLMAssert's ingest API refuses.
import { once } from "node:events";
import { createServer } from "node:http";
import { buffer } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { onTestFinished } from "vitest";

export const DASHBOARD_KEY = "dashboard-key-for-tests";

const text = (min, max) => (value) =>
  typeof value === "string" && value.length >= min && value.length <= max;
const number = (min, max) => (value) => typeof value === "number" && value >= min && value <= max;
const whole = (min, max) => (value) => Number.isInteger(value) && number(min, max)(value);
const oneOf = (names) => (value) => names.split(" ").includes(value);
const optional = (rule) => (value) => value === undefined || rule(value);
const matching = (pattern) => (value) => typeof value === "string" && pattern.test(value);
const time = matching(/^\d{4}-\d\d-\d\dT[\d:.]+Z$/);

const PAYLOAD = {
  project_slug: matching(/^[a-z0-9-]{1,100}$/),
  run_id: matching(/^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$/),
  evaluations: (all) => all.length >= 1 && all.length <= 500,
};
const RUN = {
  started_at: time,
  finished_at: optional(time),
  ci_provider: optional(text(0, 50)),
  ci_run_url: optional(URL.canParse),
  branch: optional(text(0, 500)),
  commit_sha: optional(text(0, 100)),
  metadata: optional((fields) => Object.keys(fields).length <= 50),
};
const EVALUATION = {
  assertion_type: oneOf("groundedness pii sentiment schema fuzzy"),
  test_name: text(1, 500),
  test_file: optional(text(0, 1000)),
  input_text: text(1, 50_000),
  context_text: optional(text(0, 100_000)),
  expected_value: optional(text(0, 50_000)),
  result: oneOf("pass fail inconclusive"),
  score: (score, { result }) =>
    number(0, 1)(score) || (score === null && result === "inconclusive"),
  reasoning: text(1, 5000),
  judge_model: text(1, 100),
  judge_latency_ms: whole(0, Infinity),
  judge_input_tokens: optional(whole(1, 500_000)),
  judge_output_tokens: optional(whole(1, 500_000)),
  judge_cost_usd: optional(number(0, 100)),
  fallback_used: (value) => typeof value === "boolean",
  threshold: number(0, 1),
  threshold_source: optional(oneOf("inline remote default")),
  judge_backoff_ms: optional(whole(0, Infinity)),
  failure_reason: optional(oneOf("provider_error rate_limited timeout parse_error")),
};

/** The names of the fields that break the wire format. */
export function brokenFields(payload) {
  const broken = (rules, owner) => Object.keys(rules).filter((k) => !rules[k](owner[k], owner));
  const ofEvaluations = payload.evaluations.flatMap((each) => broken(EVALUATION, each));
  return [...broken(PAYLOAD, payload), ...broken(RUN, payload.run), ...ofEvaluations];
}

export const refusal = (status, code, details?, headers?) => ({
  status,
  headers,
  body: { error: { code, message: code, details } },
});

/** `script` holds replies by endpoint, used in turn; after them each endpoint behaves. */
export async function dashboard(script = {}) {
  const requests = { thresholds: [], preflight: [], ingest: [] };
  const stored = [];
  const behave = (endpoint, { payload, bytes }) => {
    if (endpoint !== "ingest") return { body: { data: { status: "ok" } } };
    if (bytes > 1_048_576) return refusal(413, "PAYLOAD_TOO_LARGE");
    const broken = brokenFields(payload);
    if (broken.length > 0) return refusal(400, `INVALID_PAYLOAD ${broken}`);
    stored.push(payload);
    return { body: { run_id: payload.run_id } };
  };
  const server = createServer(async (incoming, response) => {
    const { url, headers, method } = incoming;
    const body = await buffer(incoming);
    const endpoint = {
      "GET /api/projects/shop/thresholds": "thresholds",
      "GET /api/ingest/preflight?project_slug=shop": "preflight",
      "POST /api/ingest": "ingest",
    }[`${method} ${url}`];
    const request = { headers, bytes: body.length, payload: body.length && JSON.parse(body) };
    const turn = requests[endpoint]?.push(request);
    let reply = endpoint ? script[endpoint]?.[turn - 1] : refusal(404, "PROJECT_NOT_FOUND");
    if (headers.authorization !== `Bearer ${DASHBOARD_KEY}`) reply = refusal(401, "UNAUTHORIZED");
    reply ??= behave(endpoint, request);
    if (reply.delay) await sleep(reply.delay);
    if (reply.drop) response.destroy();
    if (reply.drop || reply.hang) return;
    response.writeHead(reply.status ?? 200, reply.headers).end(JSON.stringify(reply.body));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  const dashboardUrl = `http://127.0.0.1:${server.address().port}`;
  return {
    requests,
    stored,
    evaluations: () => stored.flatMap(({ evaluations }) => evaluations),
    options: { dashboardUrl, apiKey: DASHBOARD_KEY, projectSlug: "shop" },
  };
}
