import { readdirSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { startProxy } from "../support/proxy-server.ts";
import { runVitest, surprises } from "../support/vitest-project.ts";
import { langsmithProject, runReported, serve } from "./project.ts";
import { KEY, startLangSmith } from "./server.ts";

const project = await langsmithProject();
const ON = { LANGSMITH_TRACING: "true" };
const MANY = ["many/", "--maxWorkers=2"];
const count = (text, words) => text.split(words).length - 1;

describe.each([
  ["the environment", false],
  ["a Client", true],
])("uploading through %s", async (_, hasClient) => {
  const [server, other] = [await startLangSmith(), await startLangSmith()];
  afterAll(() => [server, other].forEach((each) => each.close()));
  const key = hasClient ? "key-of-client-42" : KEY;
  const only = (name) => (
    expect(server.runsNamed(name)).toHaveLength(1),
    server.runsNamed(name)[0]
  );
  const passOf = (run) => server.feedbackOn(run).filter(({ key }) => key === "pass");
  const stepsOf = (run) => server.runs.filter(({ parent_run_id }) => parent_run_id === run.id);

  beforeAll(async () => {
    const env = hasClient
      ? { ...other.env, CLIENT_URL: server.url, CLIENT_KEY: key }
      : { ...server.env, ...ON };
    await runVitest(project, ["sync/"], env);
  });

  test("goes only to its own destination", () => {
    const keys = server.requests
      .filter(({ path }) => path !== "/info")
      .map((r) => r.headers["x-api-key"]);
    expect(new Set(keys)).toEqual(new Set([key]));
    expect(other.requests).toEqual([]);
    expect(only("quick").outputs).toEqual({ result: "quick", ...(hasClient && { via: "client" }) });
    expect(server.datasets.map(({ name }) => name)).toEqual(["outcomes", "other"]);
    expect(server.sessions).toHaveLength(2);
  });

  test.each([
    ["throws", "broken"],
    ["soft", "to be 2"],
    ["forgotten", "not close enough"],
    ["timeout", "timed out"],
    ["hook", "not to be 'hook'"],
  ])("marks the failure of %s", (name, error) => {
    expect(only(name).error).toContain(error);
    expect(passOf(only(name))).toMatchObject([{ score: false }]);
  });

  test("keeps what came before a failure", () => {
    expect(only("throws").outputs).toMatchObject({ draft: 1 });
    const source = { metadata: { v: 2 } };
    const early = { key: "early", score: 0.5, correction: { a: 1 }, feedback_source: source };
    expect(server.feedbackOn(only("throws")).find(({ key }) => key === "early")).toMatchObject(
      early,
    );
    expect(stepsOf(only("timeout"))).toMatchObject([
      { error: expect.stringContaining("finished") },
    ]);
  });

  test("counts a retried test once, each sample once, and a skipped or plain test never", () => {
    expect(passOf(only("retried"))).toMatchObject([{ score: true }]);
    expect(only("retried").error).toBeUndefined();
    const tries = server.runs.filter(({ inputs }) => /^try/.test(inputs.input));
    expect(tries).toMatchObject([{ inputs: { input: "try 3" }, trace_id: only("retried").id }]);
    const samples = server.runsNamed("sampled").flatMap(passOf);
    expect(samples.map(({ score }) => score)).toEqual([true, false, true]);
    expect([...server.runsNamed("skips"), ...server.runsNamed("plain")]).toEqual([]);
  });

  test.each(["slow", "quick"])("gives the concurrent test %s its own step", (name) => {
    expect(only(name).extra.metadata.own).toBe(name);
    expect(stepsOf(only(name))).toMatchObject([{ name: "step", inputs: { input: name } }]);
    expect(stepsOf(only(name))[0].dotted_order).toContain(`${only(name).dotted_order}.`);
  });

  test("takes the children of a real RunTree too", () => {
    expect(stepsOf(only("copied"))).toMatchObject([{ name: "real", outputs: { done: true } }]);
  });

  test("redacts runs and feedback, and from examples only keys", () => {
    const example = server.examples.find(({ id }) => id === only("private").reference_example_id);
    expect(example.inputs.text).toMatch(/^ann@example.com has \[/);
    expect(example.outputs).toEqual({ result: "bob@example.com" });
    expect(stepsOf(only("private"))[0].inputs.input).toMatch(/^\[.+\] has \[/);
    expect(JSON.stringify([server.runs, server.feedback])).not.toContain("@example.com");
    expect(server.requests.map(({ raw }) => raw).join()).not.toContain(key);
  });
});

describe("one experiment a run", () => {
  test.each(["forks", "threads"])("with no reporter, in %s", async (pool) => {
    // The delay makes workers race to create the same things.
    const server = await serve(() => sleep(50));
    const env = { ...server.env, ...ON };
    const { output } = await runVitest(project, [...MANY, `--pool=${pool}`], env);
    expect(count(output, "LangSmith")).toBe(1);
    expect([server.datasets.length, server.sessions.length]).toEqual([1, 1]);
    expect([server.examples.length, server.runs.length, server.feedback.length]).toEqual([4, 6, 9]);
    await runVitest(project, ["many/a", `--pool=${pool}`], env);
    expect([server.sessions.length, server.examples.length, server.runs.length]).toEqual([2, 4, 8]);
  });

  test("named by the reporter, whose options turn uploads on", async () => {
    const server = await serve();
    const options = { projectName: "nightly", datasetPrefix: "ci-", metadata: { prompt: 3 } };
    const env = { ...server.env, LANGSMITH_WORKSPACE_ID: "w", LANGSMITH_HIDE_INPUTS: "true" };
    const { output } = await runReported(project, options, MANY, env);
    expect(server.datasets).toMatchObject([{ name: "ci-shared" }]);
    expect(server.sessions).toMatchObject([
      { name: "nightly", extra: { metadata: { prompt: 3 } } },
    ]);
    expect(server.runs.map((run) => [run.session_name, run.inputs])).toEqual(
      Array(6).fill(["nightly", {}]),
    );
    expect(server.requests[0].headers["x-tenant-id"]).toBe("w");
    expect(count(output, `/compare?selectedSessions=${server.sessions[0].id}`)).toBe(1);
  });
});

describe("the two versions of the experiments' API", () => {
  test.each([
    ["a self-hosted server lacks the second", "/v2/sessions", { status: 404 }, false],
    ["the first is gone", "/sessions", { status: 410 }, false],
    ["the first is gone, for a Client", "/sessions", { status: 404 }, true],
  ])("workers share one experiment when %s", async (_, lacking, reply, hasClient) => {
    const server = await serve(({ path }) => path === lacking && reply);
    const name = `versions-${reply.status}-${hasClient}`;
    const file = `import { test } from "adjudge/vitest";
      import { Client } from "langsmith";
      test("t", { input: 1, datasetName: "d", client: ${hasClient ? "new Client()" : "undefined"} }, () => 1);`;
    for (const each of ["a", "b"]) project.write(`${name}/${each}.test.js`, file);
    const { output } = await runVitest(project, [name], { ...server.env, ...ON });
    expect([server.sessions.length, server.runs.length], output).toEqual([1, 2]);
  });
});

test("the profile's endpoint, key and workspace are used, here through a proxy", async () => {
  const server = await serve();
  const proxy = await startProxy(server.url);
  // The key is here too, so that nothing would be sent if the profile were ignored.
  const eu = { api_url: "http://eu.invalid/api", api_key: KEY, workspace_id: "w" };
  project.write("profiles.json", JSON.stringify({ current_profile: "eu", profiles: { eu } }));
  const env = { ...ON, http_proxy: proxy.url, LANGSMITH_CONFIG_FILE: "profiles.json" };
  await runVitest(project, ["many/a"], env);
  expect(server.runs).toHaveLength(2);
  const headers = { host: "eu.invalid", "x-api-key": KEY, "x-tenant-id": "w" };
  for (const request of proxy.requests) expect(request.headers).toMatchObject(headers);
});

test("steps outside a sample are redacted too, or dropped where uploads are off", async () => {
  const server = await serve();
  expect(surprises(await runVitest(project, ["loose.test"], { ...server.env, ...ON }))).toEqual([]);
  expect(server.requests.map(({ raw }) => raw).join()).not.toContain("ann@example.com");
  const steps = server.runs.filter(({ parent_run_id }) => parent_run_id);
  expect(Object.fromEntries(steps.map((run) => [run.name, run.session_name]))).toEqual({
    "in a plain test": "app",
    "in an evaluator": "default",
    target: server.sessions[0].name,
  });
  expect(server.runs).toHaveLength(6);
  expect(server.feedbackOn(server.runsNamed("target")[0])).toMatchObject([
    { key: "about a step", feedbackConfig: { type: "continuous", min: 0, max: 5 } },
  ]);
});

test.each([
  ["with tracing on", ON, ["beforeAll", "child", "own switch", "plain", "root"]],
  ["with only their own switch", {}, ["own switch"]],
])("runs that traceable sends for itself are redacted, %s", async (_, env, names) => {
  const server = await serve();
  const run = await runVitest(project, ["own-runs"], { ...server.env, ...env });
  expect(surprises(run)).toEqual([]);
  const sent = server.requests.map(({ raw }) => raw).join();
  expect(sent).not.toMatch(/ann@example.com|Ottilie/);
  expect([...new Set(sent.match(/(?<=step )[\w ]+(?=, \[EMAIL_1\])/g))].sort()).toEqual(names);
});

describe("nothing is uploaded", () => {
  test("with a key alone, and the summary says how to", async () => {
    const server = await serve();
    const { output } = await runReported(project, {}, ["many/a"], server.env);
    expect(server.requests).toEqual([]);
    expect(output).toContain("LANGSMITH_TRACING=true");
  });

  test("with LANGSMITH_TEST_TRACKING=false, whatever else asks", async () => {
    const server = await serve();
    const env = { ...server.env, ...ON, LANGSMITH_TEST_TRACKING: "false" };
    const { code, output } = await runReported(project, { langsmith: true }, ["many/a"], env);
    expect([code, server.requests, count(output, "LangSmith")]).toEqual([0, [], 0]);
  });
});

describe("when LangSmith fails", () => {
  test("an outage warns once, ends the uploads and leaves the record whole", async () => {
    const server = await serve(() => ({ status: 503, headers: { "retry-after": "0" } }));
    const options = { langsmith: true, runsDir: "outage" };
    const { code, output } = await runReported(
      project,
      options,
      ["many/", "--maxWorkers=1"],
      server.env,
    );
    expect([code, count(output, "HTTP 503"), server.requests.length]).toEqual([0, 1, 3]);
    const name = readdirSync(`${project.folder}/outage`).find((file) => file.endsWith(".json"));
    expect(JSON.parse(project.read(`outage/${name}`)).cases).toHaveLength(6);
  });

  test("a bad key is named as the cause, and not shown", async () => {
    const server = await serve(() => ({ status: 401, body: { detail: `Unknown key ${KEY}` } }));
    const { code, output } = await runVitest(project, MANY, { ...server.env, ...ON });
    expect([code, count(output, "Check the API key"), count(output, KEY)]).toEqual([0, 1, 0]);
  });

  test("a rate limit loses nothing, and a refused item loses only itself", async () => {
    const seen = new Set();
    const server = await serve(({ method, path, raw }) => {
      if (raw.includes('"key":"k"')) return { status: 422 };
      const isNew = seen.size < seen.add(method + path + raw).size;
      return isNew && { status: 429, headers: { "retry-after": "0" } };
    });
    const { output } = await runVitest(project, ["many/a"], { ...server.env, ...ON });
    expect([server.runs.length, server.feedback.length, count(output, "HTTP 422")]).toEqual([
      2, 2, 1,
    ]);
  });
});

test("the summary stays short with many experiments", async () => {
  const server = await serve();
  project.write(
    "wide.test.js",
    `import { describe, test } from "adjudge/vitest";
    for (let n = 0; n < 8; n++) describe("suite " + n, () => test("t", { input: n }, () => n));`,
  );
  const { output } = await runReported(project, { langsmith: true }, ["wide.test"], server.env);
  expect([server.sessions.length, count(output, "Experiment ")]).toEqual([8, 5]);
  expect(output).toContain("and 3 more");
});

test("each variant is an experiment of its own, on one dataset", async () => {
  const server = await serve();
  project.write(
    "variants.test.js",
    `import { describe, test } from "adjudge/vitest";
    describe.variants({ a: 1, b: 2 })("prompts", (n) => test("t", { input: "q" }, () => n));`,
  );
  await runVitest(project, ["variants.test.js"], { ...server.env, ...ON });
  expect([server.datasets.length, server.examples.length]).toEqual([1, 1]);
  expect(server.sessions.map(({ extra }) => extra.metadata.variant)).toEqual(["a", "b"]);
  expect(new Set(server.runs.map(({ session_name }) => session_name)).size).toBe(2);
});
