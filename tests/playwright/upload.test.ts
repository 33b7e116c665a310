// The reporters in this process, handed a run as Playwright would, against a loopback dashboard.
import { existsSync, mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { check } from "adjudge";
import JsonReporter from "adjudge/playwright/json-reporter";
import { preflightCheck } from "adjudge/playwright/preflight";
import Reporter from "adjudge/playwright/reporter";
import { afterEach, expect, inject, test, vi } from "vitest";
import { DASHBOARD_KEY, dashboard, refusal } from "../support/dashboard-server.ts";
import { startScriptJudge } from "../support/script-judge.ts";
import { captureWarnings } from "../support/warnings.ts";
import { vitestProject } from "../support/vitest-project.ts";

const folder = mkdtempSync(join(inject("scratch"), "upload-"));
const verdict = check("a").toBeRelativeCloseTo("a");
const quota = { evaluations_used: 100, evaluation_limit: 100, plan: "free" };
const preflightSays = (status) => ({ preflight: [{ body: { data: { status, quota } } }] });

afterEach(() => vi.unstubAllEnvs());

/** Reports one passing test that checked `outputs`. */
async function report(options, outputs = ["a", "b", "c"], Class = Reporter) {
  const printed = captureWarnings();
  const assertion = { matcher: "toBeRelativeCloseTo", kind: "edit", negated: false, verdict };
  const assertions = outputs.map((output) => ({ ...assertion, output, arguments: {} }));
  const body = JSON.stringify({ from: 0, parts: [{ errors: [], samples: [{ assertions }] }] });
  const [startTime, status] = [new Date(), "passed"];
  const attachments = [{ name: "_adjudge-record", body }];
  const only = {
    title: "works",
    titlePath: () => ["", "", "a.spec.ts", "works"],
    location: { file: join(folder, "a.spec.ts"), line: 1 },
    outcome: () => "expected",
    results: [{ status, startTime, duration: 1, retry: 0, attachments }],
  };
  const file = { allTests: () => [only] };
  const reporter = new Class({ ...options, configDir: folder });
  // With a JSON report on standard output, all of ours goes to standard error.
  const config = { version: "1", reporter: [["json"]], projects: [] };
  reporter.onBegin(config, { ...file, suites: [{ suites: [file] }] });
  const ending = await reporter.onEnd({ status, startTime });
  return { status: ending?.status ?? status, printed: printed.join("") };
}

test("long texts are fitted, and batches split by bytes", async () => {
  const server = await dashboard();
  const { printed } = await report(server.options, Array(20).fill("語".repeat(60_000)));
  expect(printed).toContain("20 evaluations sent");
  expect(server.stored.map(({ evaluations }) => evaluations.length)).toEqual([6, 6, 6, 2]);
  expect(server.evaluations()[0].adjudge.texts_cut).toBe(true);
});

test("a drop, a timeout and a rate limit are retried under one batch id", async () => {
  const limited = refusal(429, "RATE_LIMITED", undefined, { "retry-after": "0" });
  const server = await dashboard({ ingest: [{ drop: true }, limited, { hang: true }] });
  await report({ ...server.options, retries: 2, timeout: 1000 });
  const ids = server.requests.ingest.map(({ headers }) => headers["idempotency-key"]);
  expect(ids).toEqual(Array(4).fill(server.stored[0].batch_id));
  expect(server.evaluations()).toHaveLength(3);
});

const overQuota = { ingest: [undefined, refusal(429, "QUOTA_EXCEEDED", quota)] };
const refused = { ingest: [refusal(400, `bad ${DASHBOARD_KEY}\u001b[2J`)] };
const down = refusal(503, "DOWN");
const unusable = { thresholds: [{ body: { data: { pii: 90 } } }] };
const outage = { thresholds: [down, down] };
const lenient = { onThresholdFetchError: "warn" };

test.each([
  ["a spent quota", overQuota, {}, "passed", 1, /2 of 3 evaluations: Quota exceeded: 100\/100/],
  ["a spent quota, fatal", overQuota, { onQuotaExhausted: "fail" }, "failed", 1, /Quota/],
  ["a refused batch", refused, {}, "passed", 2, /1 of 3 evaluations: HTTP 400/],
  ["a refused batch, fatal", refused, { onError: "throw" }, "failed", 2, /error: Upload/],
  ["a refused batch, silent", refused, { onError: "silent" }, "passed", 2, /^(?![^]*Upload)/],
  ["a wrong key", {}, { apiKey: "wrong-key" }, "failed", 0, /error: .*401.*Check `apiKey`/],
  ["a wrong key, forgiven", {}, { apiKey: "wrong-key", ...lenient }, "passed", 0, /401/],
  ["a wrong project", {}, { projectSlug: "shoq" }, "failed", 0, /Check `projectSlug`/],
  ["an unusable threshold", unusable, {}, "failed", 3, /`pii` is not a number.*to "warn"/],
  ["no key", {}, { apiKey: undefined }, "passed", 0, /^(?![^]*(warning|sent))/],
  ["thresholds at the second try", { thresholds: [down] }, {}, "passed", 3, /^(?![^]*thresh)/],
  ["no thresholds", outage, {}, "failed", 3, /error: Could not fetch thresholds.*503.*to "warn"/],
  ["no thresholds, forgiven", outage, lenient, "passed", 3, /default thresholds apply/],
  ["a failed preflight", { preflight: [down] }, {}, "passed", 3, /warning: Preflight/],
  ["a failed preflight, fatal", { preflight: [down] }, { preflight: "fail" }, "failed", 3, /503/],
  ["no preflight", preflightSays("quota_exceeded"), { preflight: false }, "passed", 3, /sent/],
  ["quota spent before", preflightSays("quota_exceeded"), {}, "passed", 0, /Quota exceeded/],
  ["quota nearly spent", preflightSays("quota_warning"), {}, "passed", 3, /nearly spent/],
])("%s", async (_, script, options, status, stored, words) => {
  const server = await dashboard(script);
  const result = await report({ ...server.options, batchSize: 1, ...options });
  expect(result).toEqual({ status, printed: expect.stringMatching(words) });
  expect(server.stored).toHaveLength(stored);
  for (const unfit of [DASHBOARD_KEY, "\u001b"]) expect(result.printed).not.toContain(unfit);
});

test("a bad option is refused by the constructor, which sends nothing", () => {
  const create = (options) => () => new Reporter(options);
  expect(create({ apiKey: "adj_0123456789", projectSlug: "shop" })).toThrow("Set `dashboardUrl`");
  expect(create({ batchSzie: 1 })).toThrow("Did you mean `batchSize`?");
});

test("preflightCheck throws unless an upload could succeed", async () => {
  const { options } = await dashboard(preflightSays("quota_exceeded"));
  await expect(preflightCheck(options)).rejects.toThrow("Quota exceeded");
  await expect(preflightCheck(options)).resolves.toBeUndefined();
  await expect(preflightCheck({ ...options, apiKey: "wrong-key" })).rejects.toThrow("401");
  await expect(preflightCheck({ ...options, apiKey: undefined })).rejects.toThrow("`apiKey`");
});

test("the JSON file obeys the environment, holds everything and warns past 500", async () => {
  const path = join(folder, "new/evals.json");
  vi.stubEnv("LLMASSERT_OUTPUT_FILE", path);
  const write = (count) =>
    report(
      { outputFile: "unused.json", projectSlug: "shop" },
      Array(count).fill("a"),
      JsonReporter,
    );
  expect((await write(500)).printed).not.toContain("warning");
  expect((await write(501)).printed).toMatch(/warning: .* 501 evaluations.* at most 500/);
  const { project_slug, evaluations } = JSON.parse(readFileSync(path, "utf8"));
  expect([project_slug, evaluations.length]).toEqual(["shop", 501]);
  await write(0);
  expect(existsSync(path)).toBe(false);
});

test("a JSON file that cannot be written follows onError", async () => {
  writeFileSync(join(folder, "taken"), "");
  const outputFile = join(folder, "taken/evals.json");
  const write = (onError) => report({ outputFile, onError }, ["a"], JsonReporter);
  const printed = expect.stringContaining("Could not write");
  expect(await write(undefined)).toEqual({ status: "passed", printed });
  expect(await write("throw")).toEqual({ status: "failed", printed });
});

test("the Vitest reporter applies thresholds, writes the file and uploads", async () => {
  const [project, judge] = await Promise.all([vitestProject(), startScriptJudge()]);
  const thresholds = [{ body: { data: { sentiment: 0.05 } } }, down, down];
  const server = await dashboard({ thresholds, ingest: [undefined, down, down] });
  project.write(
    "a.test.ts",
    `import { expect, logFeedback, test } from "adjudge/vitest";
    test("works", async () => {
      await expect("bad ${DASHBOARD_KEY}").toMatchTone("calm");
      logFeedback({ key: "brevity", score: 0.5 });
    });`,
  );
  const run = (options) => {
    const reporters = ["default", ["adjudge/vitest/reporter", { ...server.options, ...options }]];
    project.write("vitest.config.ts", `export default ${JSON.stringify({ test: { reporters } })}`);
    return project.exec("vitest", ["run"], judge.env);
  };
  const passed = await run({ outputFile: "evals.json" });
  const stopped = await run({}).finally(judge.close);
  expect(passed.output).toContain("2 evaluations sent");
  expect(server.evaluations()).toMatchObject([
    { result: "pass", threshold: 0.05, threshold_source: "remote" },
    { score: 0.5, adjudge: { kind: "feedback", matcher: "brevity" } },
  ]);
  expect(JSON.parse(project.read("evals.json")).evaluations).toEqual(server.evaluations());
  expect(project.read("evals.json")).not.toContain(DASHBOARD_KEY);
  expect(stopped.output).toContain("Could not fetch thresholds");
  expect([passed.code, stopped.code]).toEqual([0, 1]);
});
