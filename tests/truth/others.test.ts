import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { runtimesProject } from "../support/runtimes-project.ts";
import { startScriptJudge } from "../support/script-judge.ts";
import { jsonFiles } from "./support.ts";

let project, judge;
beforeAll(async () => {
  [project, judge] = await Promise.all([runtimesProject(), startScriptJudge()]);
  project.copy("tests/truth/fixtures/others", "truth");
  const imports = 'import * as adjudge from "adjudge"; import suite from "./suite.cjs";';
  project.write(
    "truth/node.mjs",
    `${imports} import { after, test } from "node:test"; suite({ test, afterAll: after }, adjudge);`,
  );
  project.write(
    "truth/deno.mjs",
    `${imports} suite({ test: Deno.test, afterAll: Deno.test.afterAll }, adjudge);`,
  );
  project.write("truth/jest.cjs", 'require("./suite.cjs")(globalThis, require("adjudge"));');
});
afterAll(() => judge?.close());

const JEST = JSON.stringify({ rootDir: "truth", testRegex: "jest.cjs$", testTimeout: 60_000 });

describe.each([
  ["node", (env) => project.run("node", ["--test", "truth/node.mjs"], env)],
  ["jest", (env) => project.exec("jest", ["--config", JEST], env)],
  ["deno", (env) => project.deno(["test", "-A", "--no-check", "truth/deno.mjs"], env)],
])("green means checked in %s", (name, start) => {
  const CACHE = `truth/cache-${name}`;
  const run = (env) => start({ ...judge.env, CACHE, ...env });
  const LINE = "1 of 4 judged checks in this file was inconclusive.";

  test("a file ends with one line on inconclusives, and stores no name that it found", async () => {
    const { code, output } = await run({ LIMIT: "0.25" });
    expect([code, output.split(LINE).length - 1], output).toEqual([0, 1]);
    expect(jsonFiles(project, CACHE)).toEqual([expect.stringContaining("It greets [NAME_1].")]);
  });

  test("maxInconclusive fails it", async () => {
    const output = expect.stringContaining(`${LINE} That is more than`);
    expect(await run({ LIMIT: "0.2" })).toMatchObject({ code: 1, output });
  });

  test("so does an assertion that its last hook did not await", async () => {
    const output = expect.stringMatching(/toMatchTone\(tone\)|ended before toMatchTone/);
    expect(await run({ LIMIT: "1", FORGET: "1" })).toMatchObject({ code: 1, output });
  });
});

test("an outage on Jest's retry does not erase a failure", async () => {
  project.write(
    "truth-retry/retry.test.cjs",
    `const outputs = ["bad", "outage"];
    jest.retryTimes(1);
    test("retried", () => require("adjudge").expect(outputs.shift()).toMatchTone("calm"), 60_000);`,
  );
  const config = JSON.stringify({ rootDir: "truth-retry", testRegex: "cjs$" });
  const run = await project.exec("jest", ["--config", config], judge.env);
  expect(run).toMatchObject({ code: 1, output: expect.stringContaining("does not erase") });
});
