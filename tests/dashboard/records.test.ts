// Uploads of the run record: its batches, its shards, and what is kept of it.
import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { expect, onTestFinished, test } from "vitest";
import { vitestProject } from "../support/vitest-project.ts";
import { sharedDashboard, storedBytes } from "./support/fixture.ts";
import { batchOf, evaluation, evaluations, payload } from "./support/payloads.mjs";
import { record, testCase, testCases } from "./support/payloads.mjs";

let server;
sharedDashboard((started) => void (server = started));

test("a run is incomplete until its last batch, in any order and however they are resent", async () => {
  const { send, view } = await server.project("batches");
  const whole = record(testCases(10));
  const seen = [];
  for (const range of [
    [6, 10],
    [0, 3],
    [0, 3],
    [2, 7],
  ]) {
    const { tests_ingested } = await send(whole, ...range);
    const { result, awaited, overview } = await view(`/runs/${whole.id}`);
    seen.push([tests_ingested, awaited, result, overview.result]);
  }
  expect(seen).toEqual([
    [4, 6, "incomplete", "incomplete"],
    [3, 3, "incomplete", "incomplete"],
    [0, 3, "incomplete", "incomplete"],
    [3, 0, "passed", "passed"],
  ]);
  const { entries, figures } = await view(`/runs/${whole.id}`);
  expect(entries.map(({ test }) => test)).toMatchObject(whole.cases);
  expect(figures.evaluations).toBe(10);
});

const shard = (index, cases, attempt = 1) =>
  record(cases, { shard: { index, count: 2 }, group: { id: "7/evals", attempt } });

test("a shard that CI runs again takes the place of its first attempt", async () => {
  const { send, view } = await server.project("again");
  const first = shard(1, [testCase("a", { score: 0.25 }), testCase("gone", { score: 0 })]);
  const others = [
    shard(2, [testCase("b", { score: 1 })]),
    shard(1, [testCase("a", { score: 0.75 })], 2),
  ];
  for (const each of [first, ...others, first]) expect((await send(each)).status).toBe(200);
  const figures = { mean: 0.875, evaluations: 2 };
  expect((await view("/runs")).runs).toMatchObject([{ words: "2 tests, 2 passed", figures }]);
  expect((await view("?by=day")).total).toMatchObject(figures);
  for (const { id } of others) expect((await view(`/runs/${id}`)).id).toBe(first.id);
  expect((await view(`/tests/${first.cases[1].id}`)).status).toBe(404);
});

test("another job's shard of the same number hides no failure", async () => {
  const { send, view } = await server.project("matrix");
  for (const [index, score] of [
    [1, 0],
    [2, 1],
    [1, 1],
  ]) {
    await send(shard(index, [testCase(`in ${index}`, { score })]));
  }
  expect((await view("/runs")).runs.map(({ result }) => result)).toEqual(["incomplete", "failed"]);
});

test("a set-up test that every shard runs counts once, by its worst result", async () => {
  const { send, view } = await server.project("set-up");
  const shards = [0, 1].map((score) => shard(score + 1, [testCase("sign in", { score })]));
  for (const each of shards) await send(each);
  const { words, overview } = await view(`/runs/${shards[0].id}`);
  expect([words, overview.totals.failed, overview.totals.passed]).toEqual([
    "1 test, 1 failed",
    1,
    0,
  ]);
});

test("our JSON file says what it lacks, so its replay is never taken for a pass", async () => {
  const { key, view } = await server.project("file");
  const states = [];
  for (const adjudge of [
    { evaluations: 3 },
    { other_failures: 20 },
    { shard: { index: 1, count: 2 } },
    {},
  ]) {
    const sent = payload("file", evaluations(2), { adjudge });
    await server.ingest(key, batchOf(sent, 0, 2));
    const { result, checksOnly } = await view(`/runs/${sent.run_id}`);
    states.push(checksOnly && result);
  }
  expect(states).toEqual(["incomplete", "failed", "incomplete", "passed"]);
});

test("one run is never a mix of a record and checks", async () => {
  const { key, send } = await server.project("mix");
  const [whole, checks] = [record(), payload("mix", [evaluation()])];
  const replay = () => server.ingest(key, { ...checks, run_id: whole.id });
  await send(whole, 0, 1);
  expect((await replay()).error.code).toBe("RUN_CONFLICT");
  await send(whole);
  expect(await replay()).toMatchObject({ evaluations_ingested: 0, duplicates: 1 });
  await server.ingest(key, checks);
  expect((await send({ ...whole, id: checks.run_id })).error.code).toBe("RUN_CONFLICT");
});

test("a bad record is refused whole, and told why", async () => {
  const { key, send, view } = await server.project("bad");
  for (const [fields, message] of [
    [{ version: 2 }, "Upgrade adjudge"],
    [{ id: "7" }, "id must be a UUID"],
    [{ startedAt: "today" }, "startedAt must be a time"],
    [{ shard: { index: 3, count: 2 } }, "shard must be an index"],
    [{ cases: [testCase("a", { id: "" })] }, "cases[0].id"],
    [{ cases: [testCase("a", { status: "fine" })] }, "cases[0].status"],
  ]) {
    expect((await send(record(undefined, fields))).error.message).toContain(message);
  }
  const post = (query) =>
    server.api(`/ingest/record?${query}`, key, { method: "POST", body: JSON.stringify(record()) });
  for (const range of ["first=1&total=2", "first=0", "first=4294967295&total=4294967295"]) {
    expect((await post(`project_slug=bad&${range}`)).error.message).toContain("first and total");
  }
  expect([(await post("")).status, (await post("project_slug=mix")).status]).toEqual([400, 404]);
  expect((await view("/runs")).runs).toEqual([]);
});

test("keys and personal data in a record never reach the file", async () => {
  const { key, send, view } = await server.project("private");
  const secrets = ["mara.voss@gmail.com", "4539 1488 0343 6467", "sk-Zq81hTn4Lw92xKd7Pb35", key];
  const text = `Leaked ${secrets.join(" and ")}`;
  const problem = { message: text, diff: text, cause: { message: text } };
  const fields = { score: 0, id: "4539148803436467", input: { [text]: text }, errors: [problem] };
  const sent = record([testCase(text, { ...fields, suite: [text], durationMs: 4155550173 })], {
    branch: text,
    metadata: { text },
    errors: [{ ...problem, suite: [text] }],
    ci: { provider: "jenkins", url: "https://ci:pass9word@ci.example.com/7" },
  });
  expect((await send(sent)).status).toBe(200);
  const [{ test }] = (await view(`/runs/${sent.id}`)).entries;
  expect(test).toMatchObject({ id: fields.id, name: expect.stringMatching(/^Leaked \[EMAIL_1\]/) });
  const bytes = storedBytes(server.db);
  expect([...secrets, "pass9word"].filter((secret) => bytes.includes(secret))).toEqual([]);
});

test("pages are served, and changes saved, while a large replay is being stored", async () => {
  const { key, view } = await server.project("large");
  const large = payload(
    "large",
    evaluations(6000, () => ({ input_text: "Thirty days. ".repeat(60) })),
  );
  let isStored = false;
  const storing = server.ingest(key, large).finally(() => (isStored = true));
  // A server that stops for the upload answers only the few requests made before its body is in.
  let answered = 0;
  for (; !isStored && answered < 30; answered++) {
    expect((await view("/runs")).status).toBe(200);
    if (answered === 20) await server.post("/projects/large/thresholds", { pii: "0.5" });
  }
  expect([answered, isStored]).toEqual([30, false]);
  expect((await storing).evaluations_ingested).toBe(6000);
});

test("a dashboard of 0.1.0, which takes no records, is sent the checks", async () => {
  const received = [];
  const old = createServer(async (request, response) => {
    if (request.url === "/api/ingest") received.push(await json(request));
    const error = request.url.startsWith("/api/ingest/record") && { code: "NOT_FOUND" };
    response.writeHead(error ? 404 : 200).end(JSON.stringify({ error, data: { status: "ok" } }));
  });
  await once(old.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void old.close());
  const dashboardUrl = `http://127.0.0.1:${old.address().port}`;
  const options = { dashboardUrl, projectSlug: "shop", apiKey: "adj_0123456789", onError: "throw" };
  const project = await vitestProject();
  const config = { test: { reporters: [["adjudge/vitest/reporter", options]] } };
  project.write("vitest.config.js", `export default ${JSON.stringify(config)};`);
  project.write(
    "a.test.js",
    `import { expect, test } from "adjudge/vitest";
    test("a", () => expect("Lima").toBeAbsoluteCloseTo("Lima"));`,
  );
  const { code, output } = await project.exec("vitest", ["run"]);
  expect([code, output]).toEqual([0, expect.stringContaining("takes checks only")]);
  expect(received).toMatchObject([{ evaluations: [{ test_name: "a" }] }]);
});
