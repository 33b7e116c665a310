import { mkdtempSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, inject, onTestFinished, test } from "vitest";
import { modelsFolder, serveFiles } from "../support/file-server.ts";
import { runtimesProject } from "../support/runtimes-project.ts";
import { startScriptJudge } from "../support/script-judge.ts";

let project, judge;
beforeAll(async () => {
  project = await runtimesProject();
  project.copy("tests/runtimes/fixtures/node", "node");
  judge = await startScriptJudge();
});
afterAll(() => judge?.close());

const node = process.env.ADJUDGE_SYSTEM_NODE ?? process.execPath;

test("the example passes", async () => {
  project.copy("examples/node-test", "node");
  const run = await project.run(node, ["--test", "--test-reporter=tap", "node/reply.test.js"]);
  expect(run).toMatchObject({ code: 0, output: expect.stringContaining("# pass 2") });
});

test.for([
  [[], /forgets a failure.* after the test ended.*toMatchTone\(tone\)/],
  [["--test-force-exit"], /ended before toMatchTone had a verdict[^]*forgotten\.test\.js:4/],
])("a forgotten await fails the run, with flags %j", async ([flags, message]) => {
  const run = await project.run(node, ["--test", ...flags, "node/forgotten.test.js"], judge.env);
  expect(run).toMatchObject({ code: 1, output: expect.stringMatching(message) });
});

test("modelsDir may be a URL, and a broken onProgress replaces the lines and does no harm", async () => {
  const models = await serveFiles(modelsFolder);
  onTestFinished(models.close);
  const script = `import { check } from "adjudge";
    const stages = new Set();
    const onProgress = ({ stage }) => { stages.add(stage); if (stage === "ready") throw new Error("oops"); };
    const config = { modelsDir: "${models.url}", onProgress, cache: false };
    const { outcome } = await check("It is late.").toBeSemanticCloseTo("It is late now.", { config });
    console.log(outcome, ...stages);`;
  project.write("node/progress.js", script);
  const env = { ADJUDGE_CACHE_DIR: mkdtempSync(join(inject("scratch"), "cache-")) };
  expect((await project.run(node, ["node/progress.js"], env)).output).toBe(
    "pass downloading preparing ready\nadjudge: `onProgress` failed: oops\n",
  );
  expect(models.requests).toHaveLength(3);
});

test("each wasm module is loaded only when a check needs it", async () => {
  const script = `import { registerHooks } from "node:module";
    const loaded = [];
    registerHooks({ load: (url, context, next) => (loaded.push(url), next(url, context)) });
    const show = () => console.log(...loaded.splice(0).flatMap((url) => url.match(/\\w+(?=-bytes)/) ?? []));
    globalThis.Buffer = undefined;
    const { check } = await import("adjudge");
    check("kitten").toBeAbsoluteCloseTo("sitting");
    show();
    await check("It is late.").toBeSemanticCloseTo("It is late now.", { config: { cache: false } });
    show();`;
  project.write("node/loading.js", script);
  const run = await project.run(process.execPath, ["node/loading.js"]);
  expect(run.output).toBe("core\njudge inference\n");
});
