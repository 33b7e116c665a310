import { readdirSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { launchOptions } from "../support/chromium.ts";
import { brokenFields, DASHBOARD_KEY, dashboard, refusal } from "../support/dashboard-server.ts";
import { PLAYWRIGHT, playwrightProject, runPlaywright } from "../support/playwright-project.ts";
import { checkout, usesOldest } from "../support/project.ts";
import { startScriptJudge } from "../support/script-judge.ts";
import { surprises } from "../support/vitest-project.ts";

const REPORTER = "adjudge/playwright/reporter";
const JSON_REPORTER = "adjudge/playwright/json-reporter";

describe(PLAYWRIGHT, () => {
  let project, judge;
  beforeAll(async () => {
    [project, judge] = await Promise.all([playwrightProject(), startScriptJudge()]);
    project.copy("tests/playwright/fixtures");
  });
  afterAll(() => judge.close());

  const environment = (config, env?) => ({ ...judge.env, CONFIG: JSON.stringify(config), ...env });
  const playwright = (args, config, env?) =>
    project.exec("playwright", args, environment(config, env));
  const records = (folder) =>
    readdirSync(join(project.folder, folder))
      .filter((name) => name.endsWith(".json"))
      .map((name) => JSON.parse(project.read(join(folder, name))));
  const totals = ({ cases }) =>
    cases.map(({ id, file, name, status, attempts, cost, samples }) => {
      const checks = samples.flatMap(({ assertions }) => assertions).length;
      return { id, file, name, status, attempts, tokens: cost.inputTokens, checks };
    });

  test("assertions, options, timeouts and forgotten awaits", async () => {
    const run = await runPlaywright(project, ["assertions"], environment({}));
    expect(surprises(run)).toEqual([]);
    expect(run.tests).toHaveLength(15);
    expect(run.output).toMatch(/inconclusive[^]*an outage passes either way/);
    const [first] = run.tests.find(({ title }) => title.startsWith("a pass")).attachments;
    expect(first.name).toBe("toMatchTone: pass");
    expect(JSON.parse(atob(first.body))).toMatchObject({ score: 0.9, reasoning: "Because." });
    const late = run.tests.find(({ title }) => title === "a name found late").attachments.at(-1);
    expect(JSON.parse(atob(late.body))).toMatchObject({ from: 0, parts: { length: 2 } });
    expect(atob(late.body)).not.toContain("Margaret");
  });

  test("Locators, in Chromium", async () => {
    // Chromium has dropped the headless mode that Playwright 1.40 asks for.
    const env = { PLAYWRIGHT_CHROMIUM_USE_HEADLESS_NEW: "1" };
    const config = { use: { launchOptions: launchOptions() } };
    const run = await runPlaywright(project, ["locators"], environment(config, env));
    expect(surprises(run)).toEqual([]);
    expect(run.tests).toHaveLength(5);
  });

  test("workers, retries and merged shards give the same totals everywhere", async () => {
    const thresholds = [{ delay: 1500, body: { data: { sentiment: 0.85, fuzzy: 0.6 } } }];
    const server = await dashboard({ thresholds });
    const reporter = [
      [JSON_REPORTER, { metadata: { file: true } }],
      [REPORTER, { ...server.options, batchSize: 4, metadata: { sent: 1 }, runsDir: "whole" }],
    ];
    const ci = { CI: "1", GITHUB_ACTIONS: "", GITLAB_CI: "1", CI_COMMIT_REF_NAME: "topic" };
    const config = { testDir: "reporting", workers: 2, retries: 1 };
    const { code, output } = await playwright(["test"], { ...config, reporter }, ci);
    expect(output.match(/Record /g), output).toHaveLength(1);
    expect(output).toContain("6 evaluations sent");
    expect(code).toBe(0);

    const [record, ...others] = records("whole");
    expect(others).toEqual([]);
    expect(totals(record)).toMatchObject([
      { file: "reporting/one.spec.ts", name: "is calm", status: "passed", tokens: 200, checks: 3 },
      { name: "passes when retried", status: "passed", attempts: 2, tokens: 200, checks: 1 },
      { name: "needs no fixture", attempts: 1, tokens: 100, checks: 2 },
      { name: "is skipped", status: "skipped", checks: 0 },
    ]);

    expect(server.requests.thresholds).toHaveLength(1);
    const run = { ci_provider: "gitlab-ci", branch: "topic", metadata: { sent: 1 } };
    expect(server.stored).toMatchObject(Array(2).fill({ run_id: record.id, run }));
    const remote = { result: "pass", threshold_source: "remote" };
    expect(server.evaluations()).toMatchObject([
      { ...remote, assertion_type: "sentiment", threshold: 0.85, test_name: "is calm" },
      { result: "pass", score: 0.1, threshold_source: "inline", adjudge: { negated: true } },
      { assertion_type: "schema", result: "inconclusive", score: null, judge_model: "none" },
      { ...remote, input_text: "fine", adjudge: { attempts: 2, test_id: record.cases[1].id } },
      { threshold: 0.5, adjudge: { kind: "edit", edits: 1, max_edits: 3 } },
      { ...remote, assertion_type: "fuzzy", threshold: 0.6, expected_value: "Alike" },
    ]);

    const file = JSON.parse(project.read("test-results/llmassert-results.json"));
    expect(brokenFields(file)).toEqual([]);
    expect([file.project_slug, file.run.metadata]).toEqual(["local", { file: true }]);
    expect(file.evaluations).toEqual(server.evaluations());
    for (const secret of [DASHBOARD_KEY, "ann.lee"]) {
      expect(JSON.stringify([record, file, output])).not.toContain(secret);
    }

    for (const shard of [1, 2]) {
      const blob = ["blob", { outputDir: `blob-${shard}` }];
      await playwright(["test", `--shard=${shard}/2`], { ...config, reporter: [blob] });
      project.move(`blob-${shard}`, "blobs");
    }
    project.write(
      "steps.mjs",
      `export default class { onStepEnd(test, result, { category, title, location, params }) {
        console.log(category, title, location?.file, JSON.stringify(params)) } }`,
    );
    const merging = [["./steps.mjs"], [REPORTER, { runsDir: "merged" }]];
    const merged = await playwright(
      ["merge-reports", "-c", "playwright.config.ts", "blobs"],
      { ...config, reporter: merging },
      { LLMASSERT_OUTPUT_FILE: "" },
    );
    expect(totals(records("merged")[0])).toEqual(totals(record));
    expect(merged.output).toMatch(/^expect .*toMatchTone\S* \S*one\.spec\.ts/m);
    expect(merged.output).not.toContain("a list");
  });

  test("a failure that the options call fatal fails the run, and the record stays", async () => {
    const server = await dashboard({
      thresholds: [refusal(500, "INTERNAL_ERROR")],
      ingest: [refusal(400, "INVALID_PAYLOAD")],
    });
    const run = (options) =>
      playwright(["test", "two"], { reporter: [[REPORTER, { ...server.options, ...options }]] });
    const unfetched = await run({ retries: 0, upload: false });
    expect(unfetched.output).toMatch(/Could not fetch thresholds[^]*1 failed/);
    const unsent = await run({ onError: "throw", runsDir: "kept" });
    expect(unsent.output).toMatch(/1 passed[^]*failed for 2 of 2 evaluations/);
    expect(totals(records("kept")[0])[0].checks).toBe(2);
    expect([unfetched.code, unsent.code]).toEqual([1, 1]);
  });

  test("the types fit", async () => {
    const tsc = join(checkout, "node_modules/typescript/bin/tsc");
    const flags = ["--noEmit", "--strict", "--skipLibCheck", "--module", "nodenext"];
    const { output } = await project.run(process.execPath, [tsc, ...flags, "types.ts"]);
    expect(output).toBe("");
  });

  test.skipIf(usesOldest)("the example passes", async () => {
    project.copy("examples/playwright", "example");
    const env = { CHROMIUM: launchOptions().executablePath };
    const { code, output } = await project.exec("playwright", ["test", "-c", "example"], env);
    expect(output).toMatch(/2 passed[^]*toBeGroundedIn/);
    expect(code).toBe(0);
  });
});
