import { afterAll, beforeAll, expect, test } from "vitest";
import { checkout, createProject, usesOldest } from "../support/project.ts";
import { runtimesProject } from "../support/runtimes-project.ts";
import { startScriptJudge } from "../support/script-judge.ts";
import { surprises } from "../support/vitest-project.ts";

let project, judge;
beforeAll(async () => {
  project = await runtimesProject();
  judge = await startScriptJudge();
});
afterAll(() => judge?.close());

async function runFixture(where, folder, config, env = {}) {
  const file = `${folder}/forgotten.test.${env.NODE_OPTIONS ? "js" : "cjs"}`;
  where.copy("tests/runtimes/fixtures/jest/forgotten.test.cjs", file);
  if (env.NODE_OPTIONS) {
    const imports = `import * as adjudge from "adjudge"; import { expect, jest, test } from "@jest/globals";`;
    where.write(file, where.read(file).replace(/^const adjudge.*/, imports));
  }
  const all = { rootDir: folder, testRegex: "test\\.c?js$", testTimeout: 20_000, ...config };
  const args = ["--json", "--config", JSON.stringify(all)];
  const { stdout, output } = await where.exec("jest", args, { ...judge.env, ...env });
  return surprises({ tests: JSON.parse(stdout).testResults[0].assertionResults, output });
}

test("the example passes with no configuration", async () => {
  project.copy("examples/jest", "jest-example");
  const run = await project.exec("jest", ["--config", "jest-example/package.json"]);
  expect(run).toMatchObject({ code: 0, output: expect.stringContaining("2 passed, 2 total") });
});

test("the documented types work in a CommonJS project", async () => {
  project.copy("tests/runtimes/fixtures/jest/types.cts", "jest-types/types.cts");
  const tsc = `${checkout}/node_modules/typescript/bin/tsc`;
  const flags = ["--noEmit", "--strict", "--skipLibCheck", "--module", "node16"];
  const run = await project.run("node", [tsc, ...flags, "jest-types/types.cts"]);
  expect(run).toMatchObject({ code: 0, output: "" });
});

test("a forgotten await fails its own test in CommonJS", async () => {
  expect(await runFixture(project, "jest-commonjs", {})).toEqual([]);
});

test("and in ES modules, without globals", async () => {
  const env = { NODE_OPTIONS: "--experimental-vm-modules" };
  const config = { injectGlobals: false, transform: {} };
  expect(await runFixture(project, "jest-esm", config, env)).toEqual([]);
});

test.runIf(usesOldest)("and in Jest 29, under jsdom", async () => {
  const older = await createProject(["jest@29.7.0", "jest-environment-jsdom@29.7.0"]);
  expect(await runFixture(older, "jsdom", { testEnvironment: "jsdom" })).toEqual([]);
});

test("a test that times out stops its check, and the next test is not charged", async () => {
  project.write(
    "jest-timeout/slow.test.cjs",
    `const { check } = require("adjudge");
     let ended;
     const asking = (judge) => check("Hi.").toMatchTone("calm", { config: { judge } });
     test("warms up", () => asking(() => ({ score: 1 })), 60_000);
     test("hangs [fails: Exceeded timeout]", () => (ended = asking(() => new Promise(() => {}))), 100);
     test("goes on", () => expect(ended).rejects.toMatchObject({ code: "cancelled" }), 60_000);`,
  );
  const config = JSON.stringify({ rootDir: "jest-timeout", testRegex: "cjs$" });
  const { stdout, output } = await project.exec("jest", ["--json", "--config", config]);
  const tests = JSON.parse(stdout).testResults[0].assertionResults;
  expect(surprises({ tests, output })).toEqual([]);
});
