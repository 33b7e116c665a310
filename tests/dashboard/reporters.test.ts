// The installed package serves; our reporter and LLMAssert's own talk to it.
import { afterAll, beforeAll, expect, test } from "vitest";
import { says, startJudge } from "../support/judge-server.ts";
import { createProject, pinned } from "../support/project.ts";
import { vitestProject } from "../support/vitest-project.ts";
import { newFile, storedBytes } from "./support/fixture.ts";
import { startDashboard } from "./support/server.mjs";

let project, server, judge;
beforeAll(async () => {
  project = await createProject([pinned("@playwright/test"), "@llmassert/playwright@0.7.1"]);
  const cli = project.scriptOf("adjudge");
  server = await startDashboard(newFile(), { cli });
  await server.signIn();
  // LLMAssert knows the reason by this name only.
  judge = await startJudge(says({ reasoning: "Because.", score: 0.8 }));
});
afterAll(() => Promise.all([server?.stop(), judge?.close()]));

/** Gives a function that runs a suite and gives its exit code, output and page. */
async function suite(slug, library, reporter = `${library}/reporter`) {
  const apiKey = await server.createKey(slug);
  const upload = { dashboardUrl: server.url, projectSlug: slug, apiKey, batchSize: 1 };
  const strict = { onError: "throw", preflight: "fail", onThresholdFetchError: "throw" };
  const reporters = [
    [reporter, { ...upload, ...strict }],
    [`${library}/json-reporter`, { outputFile: `${slug}.json`, projectSlug: slug }],
  ];
  const config = { testDir: slug, workers: 1, reporter: reporters };
  project.write(`${slug}.config.js`, `export default ${JSON.stringify(config)};`);
  project.write(
    `${slug}/bot.spec.js`,
    `import { test, expect } from "${library}";
    test("polite", async () => {
      await expect("Glad to help, mara.voss@gmail.com!").toMatchTone("friendly");
    });
    test("same", async () => {
      await expect("It ships today.").toSemanticMatch("It is sent today.", { threshold: 0.5 });
    });`,
  );
  const env = { OPENAI_API_KEY: "test-key", OPENAI_BASE_URL: `${judge.url}/v1` };
  async function run() {
    const result = await project.exec("playwright", ["test", "-c", `${slug}.config.js`], env);
    const { runs } = await server.view(`/projects/${slug}/runs`);
    expect(runs.length, result.output).toBeGreaterThan(0);
    return { ...result, page: await server.view(`/projects/${slug}/runs/${runs[0].id}`) };
  }
  return {
    run,
    replay: () => server.ingest(apiKey, project.read(`${slug}.json`).replaceAll("\n", "")),
  };
}

async function expectThresholdsToReach(slug, run) {
  const before = await run();
  expect(before.code, before.output).toBe(0);
  expect(before.page.overview.keys.map(({ stats }) => [stats.key, stats.mean])).toEqual([
    ["toMatchTone", 0.8],
    ["toSemanticMatch", 0.8],
  ]);
  expect(before.page.checksOnly).toBe(slug === "theirs");
  await server.post(`/projects/${slug}/thresholds`, { sentiment: "0.9", fuzzy: "0.9" });
  const after = await run();
  expect(after.code, after.output).toBe(1);
  expect(after.page.entries.map((it) => it.test.samples[0].assertions[0].verdict)).toMatchObject([
    { outcome: "fail", threshold: 0.9, thresholdSource: "remote" },
    { outcome: "pass", threshold: 0.5, thresholdSource: "inline" },
  ]);
  const { comparison } = await server.view(`/projects/${slug}/compare`);
  expect(comparison.newlyFailing).toMatchObject([{ title: expect.stringContaining("polite") }]);
  expect(storedBytes(server.db)).not.toContain("mara.voss");
}

test("our reporter uploads, obeys new thresholds, and its file adds nothing twice", async () => {
  const { run, replay } = await suite("ours", "adjudge/playwright");
  await expectThresholdsToReach("ours", run);
  expect(await replay()).toMatchObject({ status: 200, evaluations_ingested: 0, duplicates: 2 });
});

test("LLMAssert's reporter uploads, its matchers obey new thresholds, and its file replays", async () => {
  // It asks for thresholds only if the reporter's resolved path ends in its own import name.
  const reporter = "./alias/@llmassert/playwright/reporter";
  project.write("alias/package.json", '{ "type": "commonjs" }');
  project.write(reporter, 'module.exports = require("@llmassert/playwright/reporter");');
  const { run, replay } = await suite("theirs", "@llmassert/playwright", reporter);
  await expectThresholdsToReach("theirs", run);
  expect(await replay()).toMatchObject({ status: 200, evaluations_ingested: 2 });
});

test.each([
  ["nothing", "", "passed"],
  ["exit-code", "process.exitCode = 1;", "failed"],
  ["exit", "process.exit(1);", "failed"],
])("Vitest's global teardown does %s, and the dashboard agrees", async (slug, code, result) => {
  const [own, apiKey] = [await vitestProject(), await server.createKey(slug)];
  const upload = { dashboardUrl: server.url, projectSlug: slug, apiKey, batchSize: 1 };
  const reporters = [["adjudge/vitest/reporter", upload]];
  const settings = { test: { reporters, globalSetup: "setup.js", globals: true } };
  own.write("vitest.config.js", `export default ${JSON.stringify(settings)};`);
  own.write("setup.js", `export function teardown() { ${code} }`);
  own.write("a.test.js", `test.each([1, 2])("passes %i", (n) => expect(n).toBe(n));`);
  const { output } = await own.exec("vitest", ["run"]);
  expect(output).not.toContain("warning");
  const { runs } = await server.view(`/projects/${slug}/runs`);
  expect(runs, output).toMatchObject([{ result, totals: { passed: 2 } }]);
});
