import { readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { readRun } from "adjudge/run";
import Reporter from "adjudge/vitest/reporter";
import Ajv from "ajv/dist/2020.js";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { startScriptJudge } from "../support/script-judge.ts";
import { VITEST, vitestProject } from "../support/vitest-project.ts";

const judge = await startScriptJudge();
afterAll(judge.close);

const KEY = "plain-words-as-a-key";
const COMMIT = "4242424242424242abcdefabcdefabcdefabcdef";
const env = {
  ...judge.env,
  OPENAI_API_KEY: KEY,
  CI: "true",
  GITHUB_ACTIONS: "true",
  GITHUB_SERVER_URL: "https://bot:ci-secret@ci.test",
  GITHUB_REPOSITORY: "shop/bot",
  GITHUB_RUN_ID: "4155550173",
  GITHUB_HEAD_REF: "new-prompt",
  GITHUB_SHA: COMMIT,
};

test.each([
  [{ keepRun: 3 }, "Unknown option `reporter.keepRun`. Did you mean `keepRuns`?"],
  [{ keepRuns: 0 }, "must be at least 1"],
  [{ metadata: "v2" }, "`reporter.metadata`: got string"],
])("rejects the options %j", (options, message) => {
  expect(() => new Reporter(options)).toThrow(message);
});

test("a teardown that fails the run after its summary fails its record too", async () => {
  const project = await vitestProject();
  const settings = {
    reporters: ["adjudge/vitest/reporter"],
    globalSetup: "setup.js",
    globals: true,
  };
  project.write("vitest.config.js", `export default ${JSON.stringify({ test: settings })};`);
  project.write("setup.js", "export function teardown() { process.exitCode = 1; }");
  project.write("a.test.js", `test("passes", () => expect(1).toBe(1));`);
  const { code, output } = await project.exec("vitest", ["run"]);
  expect([code, output]).toEqual([
    1,
    expect.stringMatching(/Run passed[^]*failed after its summary/),
  ]);
  const { errors } = readRun(join(project.folder, ".adjudge/runs"));
  expect(errors).toMatchObject([{ message: expect.stringContaining("The runner failed the run") }]);
});

describe(`the reporter in ${VITEST}`, () => {
  let project, whole, record;
  const caseNamed = (name) => record.cases.find((each) => each.name === name);
  const at = (path) => join(project.folder, path);
  const summaryOf = ({ stdout }) => /^adjudge: [^]*?(?=\n {2}Record)/m.exec(stdout)[0];
  const outline = (run) => run.cases.map(({ id, status, cost }) => ({ id, status, cost }));

  function configure(options, ...others) {
    const reporters = [["adjudge/vitest/reporter", options], ...others];
    const settings = { test: { reporters, pool: "threads" } };
    project.write("vitest.config.js", `export default ${JSON.stringify(settings)};`);
  }
  const run = (...args) => project.exec("vitest", ["run", ...args], { ...env, ...judge.env });

  beforeAll(async () => {
    project = await vitestProject();
    project.copy("tests/reporters/fixtures");
    await project.run("git", ["init"]);
    await project.run("git", ["remote", "add", "origin", "https://me:git-secret@git.test/bot"]);
    configure({ metadata: { prompt: "v2", owner: "ed@example.org" } });
    whole = await run();
    record = readRun(at(".adjudge/runs"));
  });

  test("writes a record that fits the shipped schema, in a folder that git ignores", async () => {
    const [name] = readdirSync(at(".adjudge/runs")).filter((each) => each.endsWith(".json"));
    const stored = JSON.parse(project.read(`.adjudge/runs/${name}`));
    const schema = JSON.parse(project.read("node_modules/adjudge/docs/run-record.schema.json"));
    const fits = new Ajv({ validateFormats: false }).compile(schema);
    expect(fits(stored) || fits.errors).toBe(true);
    expect(fits({ ...stored, cases: [{ ...stored.cases[0], status: "fine" }] })).toBe(false);
    expect(record).toEqual(stored);
    expect((await project.run("git", ["status", "-s", "-uall", ".adjudge/runs"])).output).toBe("");
  });

  test("prints each key's mean, then inconclusives, judges and cost", () => {
    const summary = summaryOf(whole);
    expect(whole.code).toBe(1);
    expect(summary).toContain(
      "13 tests, 8 passed, 3 failed, 1 inconclusive, 1 skipped, 1 error outside tests, 1 retried. Run failed.",
    );
    expect(summary).toMatch(/exact +0.500 +2 +0.500\n/);
    expect(summary).toMatch(/not.toMatchTone +0.100 +1 +- +lower is better\n/);
    expect(summary).toMatch(/ toMatchTone +0.633 +3 +0.267 +1 inconclusive\n/);
    expect(summary).toMatch(/provider_error \(1\)\n +outage.test.ts > meets an outage/);
    expect(summary).toMatch(
      /Judges +gpt-5.4-mini: 4 verdicts\n +Judge cost .*500 tokens in, 100 out/,
    );
  });

  test("holds inputs, outputs, verdicts and feedback", () => {
    expect(caseNamed("to good")).toMatchObject({
      file: "scores.test.ts",
      suite: ["replies"],
      input: "good",
      expected: "good",
      samples: [
        {
          output: "good",
          feedback: [{ key: "exact", score: true }],
          assertions: [{ matcher: "toMatchTone", output: "good", verdict: { score: 0.9 } }],
        },
      ],
    });
    expect(caseNamed("logs, then throws")).toMatchObject({
      status: "failed",
      errors: [{ message: expect.stringContaining("broke") }],
      samples: [{ outputs: ["so far"] }],
    });
    expect(caseNamed("is skipped")).toMatchObject({ status: "skipped", attempts: 0 });
    expect(caseNamed("is skipped")).not.toHaveProperty("input");
  });

  test("counts a retried test once, and the cost of both attempts", () => {
    expect(caseNamed("passes on a retry")).toMatchObject({
      status: "passed",
      errors: [],
      attempts: 2,
      cost: { inputTokens: 200 },
      samples: [{ assertions: [{ output: "good at last" }] }],
    });
  });

  test("keeps the result of a test with circular, BigInt, Error and huge values", () => {
    expect(caseNamed("odd values")).toMatchObject({
      status: "passed",
      input: null,
      samples: [{ outputs: [{ big: "10", error: { message: "inner" }, self: "[circular]" }] }],
    });
  });

  test("says where it ran, with no key, credential or PII anywhere", () => {
    expect(record).toMatchObject({
      ci: { provider: "github-actions", url: "https://ci.test/shop/bot/actions/runs/4155550173" },
      git: { branch: "new-prompt", commit: COMMIT, remote: "https://git.test/bot", dirty: false },
      metadata: { prompt: "v2", owner: "[EMAIL_1]" },
      errors: [
        {
          file: "private.test.ts",
          suite: ["account of [EMAIL_1]"],
          message: "could not reach [EMAIL_2]",
        },
      ],
    });
    expect(JSON.stringify(record)).not.toMatch(new RegExp(`${KEY}|-secret|@example`));
    expect(record.cases.filter(({ name }) => name === "writes to [EMAIL_1]")).toHaveLength(2);
    expect(new Set(record.cases.map(({ id }) => id)).size).toBe(13);
  });

  test("shards share a folder, and add up to one run by either way of merging", async () => {
    configure({ runsDir: "shards", keepRuns: 1 }, ["blob", {}]);
    await Promise.all([run("--shard=1/2"), run("--shard=2/2")]);
    expect(outline(readRun(at("shards")))).toEqual(outline(record));

    configure({ runsDir: "shards", keepRuns: 1 });
    expect(summaryOf(await run("--merge-reports"))).toBe(summaryOf(whole));
    expect(readdirSync(at("shards"))).toHaveLength(4);
    expect(outline(readRun(at("shards")))).toEqual(outline(record));
  });

  test("says first that nothing was checked, even if the record cannot be saved", async () => {
    configure({ runsDir: "replies.csv/runs" });
    const result = await run("outage");
    expect(result.code).toBe(0);
    expect(summaryOf(result)).toMatch(/^adjudge: NOTHING WAS CHECKED/);
    expect(result.output).toMatch(/Record +NOT SAVED: .*ENOTDIR/);
  });

  test("records each rerun in watch mode, and prunes only its own files", async () => {
    configure({ runsDir: "mine", keepRuns: 2 });
    project.write("mine/baseline.json", "{}");
    const edit = (title) => `import { test } from "vitest"; test("${title}", () => {});`;
    project.write("watched.test.js", edit("first"));
    project.write(
      "watch.js",
      `import { writeFileSync } from "node:fs";
      import { startVitest } from "vitest/node";
      const vitest = await startVitest("test", ["watched"], { watch: true });
      for (const text of ${JSON.stringify([edit("second"), edit("third")])}) {
        await new Promise((resolve) => {
          vitest.reporters[1] = { onTestRunEnd: resolve };
          writeFileSync("watched.test.js", text);
        });
        await vitest.waitForTestRunEnd();
      }
      await vitest.close();`,
    );
    const { output } = await project.run("node", ["watch.js"], env);
    rmSync(at("watched.test.js"));
    expect(output.match(/adjudge: 1 test, 1 passed/g), output).toHaveLength(3);
    const [second, third, ...rest] = readdirSync(at("mine")).sort();
    const titles = [second, third].map((name) => readRun(at(`mine/${name}`)).cases[0].name);
    expect([titles, rest]).toEqual([["second", "third"], ["baseline.json"]]);
  });

  test("the reader names what it cannot read", () => {
    project.write("later.json", '{ "version": 99 }');
    expect(() => readRun(at("later.json"))).toThrow(/later.json has format version 99.*Upgrade/);
    expect(() => readRun(at("replies.csv"))).toThrow("replies.csv is not a run record");
    expect(() => readRun(at("node_modules"))).toThrow("the folder holds none");
    expect(() => readRun(at("nowhere"))).toThrow(/Cannot read run records from .*nowhere/);
  });
});
