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

  test("a file ends with one line on inconclusives, and stores or prints no name that it found", async () => {
    const { code, output } = await run({ LIMIT: "0.25" });
    expect([code, output.split(LINE).length - 1], output).toEqual([0, 1]);
    expect(jsonFiles(project, CACHE)).toEqual([expect.stringContaining("It greets [NAME_1].")]);
    expect(output).toContain("It greets [NAME_1].");
    expect(output).not.toContain("Ottilie");
  });

  test("maxInconclusive fails it", async () => {
    const output = expect.stringContaining(`${LINE} That is more than`);
    expect(await run({ LIMIT: "0.2" })).toMatchObject({ code: 1, output });
  });

  test("so does an assertion that its last hook did not await", async () => {
    const output = expect.stringMatching(/toMatchTone\(tone\)|ended before toMatchTone/);
    expect(await run({ LIMIT: "1", FORGET: "1" })).toMatchObject({ code: 1, output });
  });

  test("and one that is made well after its last test", async () => {
    const output = expect.stringMatching(/toMatchTone\(tone\)|ended before toMatchTone/);
    expect(await run({ LIMIT: "1", LATE: "1" })).toMatchObject({ code: 1, output });
  });
});

describe("time in line", () => {
  const QUEUE = `const queue = (length) => Promise.all(Array.from({ length }, () =>
    expect("wait 250").toMatchTone("calm", { config: { concurrency: 1 } })));`;

  test("is not a Jest test's own time", async () => {
    project.write(
      "truth-line/line.test.cjs",
      `const { expect } = require("adjudge"); ${QUEUE}
      beforeAll(() => queue(1), 60_000);
      test.concurrent("returns", () => queue(12), 2000);
      test("calls back", (done) => void queue(12).then(() => done(), done), 2000);
      test("hangs", () => queue(2).then(() => new Promise(() => {})), 600);
      test("never calls back", (done) => {}, 50);`,
    );
    const config = JSON.stringify({ rootDir: "truth-line", testRegex: "cjs$" });
    const { stdout } = await project.exec("jest", ["--config", config, "--json"], judge.env);
    const timedOut = (ms) => [
      expect.stringMatching(`timeout of ${ms} ms for a test, not counting[^]*line.test.cjs`),
    ];
    const results = JSON.parse(stdout).testResults[0].assertionResults;
    expect(Object.fromEntries(results.map((it) => [it.title, it.failureMessages]))).toEqual({
      returns: [],
      "calls back": [],
      hangs: timedOut(600),
      "never calls back": timedOut(50),
    });
  });

  test.each([
    [
      "node",
      'import { test } from "node:test";',
      (args, env) => project.run("node", ["--test", ...args], env),
    ],
    ["deno", "const { test } = Deno;", (args, env) => project.deno(["test", "-A", ...args], env)],
  ])("is named when a test times out in %s", async (name, imports, start) => {
    const file = `truth-line/${name}.mjs`;
    project.write(
      file,
      `import { expect } from "adjudge"; ${imports} ${QUEUE}
      test("warms up", () => queue(1).then(() => {}));
      test("queues", { timeout: Number(process.env.MS) }, () => queue(6).then(() => {}));`,
    );
    const run = (MS) => start([file], { ...judge.env, MS });
    const [short, long] = await Promise.all([run("900"), run("60000")]);
    const CAUSE = "in line for a busy judge";
    expect(short).toMatchObject({ code: 1, output: expect.stringContaining(CAUSE) });
    expect(long).toMatchObject({ code: 0, output: expect.not.stringContaining(CAUSE) });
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
