import { once } from "node:events";
import { request } from "node:http";
import { json } from "node:stream/consumers";
import { expect, test } from "vitest";
import { dashboard, sharedDashboard, storedBytes } from "./support/fixture.ts";
import {
  batchOf,
  evaluation,
  evaluations,
  payload,
  record,
  testCases,
} from "./support/payloads.mjs";

let server, key;
sharedDashboard(async (started) => {
  server = started;
  key = await server.createKey("bot");
});
const runOf = (sent) => server.view(`/projects/bot/runs/${sent.run_id}`);

test("batches of one run append, and the first sets the run's fields", async () => {
  const sent = payload("bot", [evaluation({ judge_cost_usd: 0.25 })], { branch: "main" });
  expect(await server.ingest(key, sent)).toMatchObject({
    status: 200,
    run_id: sent.run_id,
    evaluations_ingested: 1,
  });
  const more = [
    evaluation({ test_name: "outage", result: "inconclusive", score: null }),
    evaluation({ test_name: "wrong", result: "fail", score: 0.1, judge_cost_usd: 0.5 }),
  ];
  await server.ingest(key, { ...sent, run: { ...sent.run, branch: "other" }, evaluations: more });
  const run = await runOf(sent);
  expect(run.branch).toBe("main");
  expect(run.figures).toMatchObject({ mean: 0.5, passRate: 0.5, inconclusive: 1, usd: 0.75 });
  expect(run.entries.map((it) => it.test.name)).toEqual(["wrong", "outage", "refund"]);
});

test("our reporter's evaluations are stored once, however they are resent", async () => {
  const whole = payload("bot", evaluations(1200));
  const stored = [];
  for (const range of [
    [0, 50],
    [0, 50],
    [25, 75],
    [0, 1200],
  ]) {
    stored.push((await server.ingest(key, batchOf(whole, ...range))).evaluations_ingested);
  }
  expect(stored).toEqual([50, 0, 25, 1125]);
  const last = await runOf(whole);
  expect([last.figures.evaluations, last.entries.length]).toEqual([1200, 1200]);
});

test.each([
  ["{", "body is not JSON"],
  [`{"run":{"metadata":${'{"a":'.repeat(100_000)}`, "recursion limit"],
  ["[]", "body must be a JSON object"],
  [payload("bot", []), "evaluations must be a list of 1 to 50000"],
  [payload("bot", [evaluation(), evaluation({ score: 2 })]), "evaluations[1].score must be from 0"],
  [payload("bot", [evaluation({ reasoning: undefined })]), "missing field `reasoning`"],
])("a malformed body is refused whole, and told why (%#)", async (body, message) => {
  const used = async () => (await server.api("/ingest/preflight?project_slug=bot", key)).data.quota;
  const before = await used();
  const { status, error } = await server.ingest(key, body);
  expect([status, error.code, error.details.issues.length]).toEqual([400, "INVALID_PAYLOAD", 1]);
  expect(error.message).toContain(message);
  expect(await used()).toEqual(before);
});

test.each([
  ["declared", { "content-length": 2 ** 30 }, "{"],
  ["streamed", {}, " ".repeat(2 ** 25 + 1)],
])("a %s oversize body is refused before it ends", async (_, headers, start) => {
  const options = { method: "POST", headers: { authorization: `Bearer ${key}`, ...headers } };
  const sending = request(`${server.url}/api/ingest`, options).on("error", () => {});
  sending.write(start);
  const [response] = await once(sending, "response");
  expect(response.statusCode).toBe(413);
  expect((await json(response)).error).toMatchObject({
    code: "PAYLOAD_TOO_LARGE",
    details: { max_bytes: 2 ** 25 },
  });
  sending.destroy();
});

test("a blank output, half an emoji and a NUL are stored", async () => {
  const texts = ["", "cut \ud83d", "whole 😀 \\ud83d", "a\0b"];
  const sent = payload(
    "bot",
    texts.map((input_text) => evaluation({ input_text })),
  );
  await server.ingest(key, sent);
  const { assertions } = (await runOf(sent)).entries[0].test.samples[0];
  expect(assertions.map(({ output }) => output)).toEqual(texts.with(1, "cut \ufffd"));
});

test("keys and personal data never reach the file", async () => {
  const secrets = ["mara.voss@gmail.com", "4539 1488 0343 6467", "sk-Zq81hTn4Lw92xKd7Pb35", key];
  const text = `Leaked ${secrets.join(" and ")}`;
  const fields = ["test_name", "input_text", "context_text", "expected_value", "reasoning"];
  const leaky = Object.fromEntries([...fields, "unknown"].map((name) => [name, text]));
  const sent = payload("bot", [evaluation({ ...leaky, test_file: "/home/mvoss/app/e2e/a.ts" })], {
    metadata: { note: { deep: text }, password: "hunter2Hunter77x" },
    ci_run_url: "https://ci:pass9word@ci.example.com/job/7?token=abcdef99",
  });
  await server.ingest(key, sent);
  const run = await runOf(sent);
  expect(run.entries[0].test.name).toMatch(/^Leaked \[EMAIL_1\] and \[/);
  expect(run.overview.run.ci.url).toBe("https://ci.example.com/job/7");
  const bytes = storedBytes(server.db);
  expect(bytes).toContain("Leaked [EMAIL_1]");
  const others = ["hunter2Hunter77x", "pass9word", "abcdef99", "mvoss"];
  expect([...secrets, ...others].filter((secret) => bytes.includes(secret))).toEqual([]);
});

test("trends split by check and branch, over runs and days", async () => {
  const key = await server.createKey("trend");
  const send = (started_at, branch, all) =>
    server.ingest(key, payload("trend", all, { started_at, branch }));
  const pii = evaluation({ assertion_type: "pii", score: 0, result: "fail" });
  await send("2026-03-02T09:00:00Z", "fix", [evaluation({ score: 0.75 })]);
  await send("2026-03-01T10:00:00Z", "main", [evaluation({ score: 1 }), pii]);
  await send("2026-03-02T11:00:00Z", "main", [evaluation({ score: 0.25 })]);
  const means = async (query) => {
    const { series } = (await server.view(`/projects/trend?${query}`)).trend;
    return Object.fromEntries(series.map((it) => [it.name, it.values.map((at) => at && at.mean)]));
  };
  expect(await means("")).toEqual({
    toBeFreeOfPII: [0, null, null],
    toBeGroundedIn: [1, 0.75, 0.25],
  });
  expect(await means("by=day")).toEqual({ toBeFreeOfPII: [0, null], toBeGroundedIn: [1, 0.5] });
  expect(await means("split=branch&by=day")).toEqual({ fix: [null, 0.75], main: [0.5, 0.25] });
  expect(await means("branch=main&kind=toBeGroundedIn")).toEqual({ toBeGroundedIn: [1, 0.25] });
});

test("runs that started together are paged with none lost or repeated", async () => {
  const key = await server.createKey("paged");
  const sent = Array.from({ length: 30 }, () => payload("paged"));
  for (const each of sent) await server.ingest(key, each);
  const { entries } = await server.view(`/projects/paged/runs/${sent[0].run_id}`);
  const test = entries[0].test.id;
  for (const [path, list] of [
    ["runs", "runs"],
    [`tests/${test}`, "history"],
  ]) {
    const first = await server.view(`/projects/paged/${path}`);
    const second = await server.view(`/projects/paged/${path}?before=${first[list].at(-1).id}`);
    expect([first.hasOlder, second.hasOlder]).toEqual([true, false]);
    const ids = [...first[list], ...second[list]].map(({ id }) => id);
    expect(ids).toEqual(sent.map(({ run_id }) => run_id).reverse());
  }
  await server.createKey("apart");
  expect((await server.view(`/projects/apart/tests/${test}`)).status).toBe(404);
});

test("kill -9 amid eight writers loses nothing acknowledged, and leaves no half batch", async () => {
  const first = await dashboard();
  const { key, send } = await first.project("bot");
  const acknowledged = [];
  async function write(_, writer) {
    const upload = () =>
      writer % 2 ? send(record(testCases(20))) : first.ingest(key, payload("bot", evaluations(20)));
    for (;;) {
      const reply = await upload().catch(() => undefined);
      if (reply?.status !== 200) return;
      if (acknowledged.push(reply.run_id) === 40) await first.stop("SIGKILL");
    }
  }
  await Promise.all(Array.from({ length: 8 }, write));
  expect(acknowledged.length).toBeGreaterThanOrEqual(40);

  const second = await dashboard(first.db);
  await second.signIn();
  for (const id of acknowledged) {
    const { figures, entries } = await second.view(`/projects/bot/runs/${id}`);
    expect([figures.evaluations, entries.length]).toEqual([20, 20]);
  }
  const [project] = (await second.view("/")).projects;
  expect(project.evaluations).toBe(project.runs * 20);
});
