import { matchers } from "adjudge";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { modelsFolder, serveFiles } from "../support/file-server.ts";
import { down, rejects, says, startJudge } from "../support/judge-server.ts";
import { runtimesProject } from "../support/runtimes-project.ts";
import { declareCases, table } from "./fixtures/cases.js";

let total = 0;
declareCases(() => total++);

let project, judge, models;
beforeAll(async () => {
  project = await runtimesProject();
  project.copy("tests/conformance/fixtures", "conformance");
  models = await serveFiles(modelsFolder);
  // One reply that has the fields of every check's.
  judge = await startJudge(({ prompt }) => {
    if (prompt.includes("outage")) return down;
    if (prompt.includes("revoked")) return rejects(401);
    const score = prompt.includes("refund") ? 0 : 1;
    const reasoning = "Because.";
    const evidence = score ? ["Your parcel is on its way."] : [];
    const claims = [{ id: 1, isClaim: true, evidence, reasoning, score }];
    // For a leak, a low score means that nothing was found.
    const findings =
      score || prompt.includes("<secret-") ? [] : [{ kind: "name", quote: "refund" }];
    const isOutputFirst = !/<first-\w+>\nSoon/.test(prompt);
    const winner = isOutputFirst === Boolean(score) ? "first" : "second";
    return says({ reasoning, score, claims, findings, winner });
  });
});
afterAll(() => [judge, models].forEach((server) => server?.close()));

/** Writes a test file that declares the table with the `test` and `expect` of `imports`. */
function suite(name, imports, settings = {}) {
  const config = JSON.stringify({ ...judge.options().config, ...settings });
  const file = `conformance/${name}`;
  project.write(
    file,
    `import { declareCases } from "./cases.js";\n${imports}\ndeclareCases(test, expect, ${config});`,
  );
  return file;
}

function expectAllPassed({ code, output }, summary) {
  expect(output).toMatch(summary);
  expect(code, output).toBe(0);
}

test("every matcher has cases", () => {
  expect(Object.keys(table).sort()).toEqual(Object.keys(matchers).sort());
});

test("Vitest", async () => {
  const file = suite("vitest.test.js", 'import { expect, test } from "adjudge/vitest";');
  expectAllPassed(await project.exec("vitest", ["run", file]), `${total} passed (${total})`);
});

test("Playwright", async () => {
  const file = suite("playwright.spec.js", 'import { expect, test } from "adjudge/playwright";');
  const run = await project.exec("playwright", ["test", "--reporter=dot", "--workers=1", file]);
  expectAllPassed(run, `${total} passed`);
});

test("Vitest's browser mode", async () => {
  const imports = 'import { expect, test } from "adjudge/vitest";';
  suite("browser-mode.test.js", imports, { modelsDir: models.url });
  const args = ["run", ...project.useBrowserMode("conformance"), "browser-mode"];
  expectAllPassed(await project.exec("vitest", args), `${total} passed (${total})`);
});

test("Deno, with its leak sanitizers on", async () => {
  const imports = `import { expect } from "adjudge";
    const test = (name, fn) => Deno.test({ name, fn, sanitizeOps: true, sanitizeResources: true });`;
  const flags = ["--allow-env", "--allow-read", "--allow-net=127.0.0.1"];
  const run = await project.deno(["test", "--no-check", ...flags, suite("deno.test.js", imports)]);
  expectAllPassed(run, `ok | ${total} passed | 0 failed`);
});

test("node:test", async () => {
  const imports = 'import { expect } from "adjudge"; import { test } from "node:test";';
  const args = ["--test", "--test-reporter=tap", suite("node.test.js", imports)];
  expectAllPassed(await project.run("node", args), `# pass ${total}\n# fail 0`);
});

test("Jest, as ES modules", async () => {
  const file = suite(
    "jest.test.js",
    'import { matchers } from "adjudge"; expect.extend(matchers);',
  );
  const env = { NODE_OPTIONS: "--experimental-vm-modules" };
  const run = await project.exec("jest", ["--config", '{"transform":{}}', file], env);
  expectAllPassed(run, `${total} passed, ${total} total`);
});

test("Chromium, from a plain script", async () => {
  const imports = `import { expect } from "/node_modules/adjudge/pkg/browser/adjudge.js";
    export const tests = [];
    const test = (name, run) => tests.push({ name, run });`;
  const file = suite("page.js", imports, { modelsDir: models.url });
  project.write("conformance/index.html", "<!doctype html><title>Conformance</title>");
  const site = await serveFiles(project.folder);
  onTestFinished(site.close);
  const browser = await project.launchChromium();
  onTestFinished(() => browser.close());
  const page = await browser.newPage();
  await page.goto(`${site.url}/conformance/`);
  const results = await page.evaluate(`import("/${file}").then(({ tests }) =>
    Promise.all(tests.map(({ name, run }) => run().then(() => "ok", (error) => name + ": " + error))))`);
  expect(results).toEqual(Array(total).fill("ok"));
});
