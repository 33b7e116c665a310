import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { readRun } from "adjudge/run";
import { marked } from "marked";
import { beforeAll, expect, test } from "vitest";
import { checkout } from "../support/project.ts";
import { adjudge, scratchFile, scratchFolder } from "../support/cli.ts";
import { down, scores, startJudge } from "../support/judge-server.ts";
import { vitestProject } from "../support/vitest-project.ts";

const SUITE = `
import { expect, logFeedback, test } from "adjudge/vitest";
const worse = process.env.RUN === "worse";
for (let at = 0; at < 30; at++) {
  test(at === 29 && worse ? "renamed" : "reply " + at, async () => {
    logFeedback({ key: "latency", score: 900 + at - (worse ? 200 : 0) });
    const isRude = worse ? at < 12 : at === 20;
    await expect(isRude ? "Get lost." : "Glad to help.").toMatchTone("kind");
  });
}`;

const folders = { base: "", same: "", worse: "", outage: "" };
const compare = (base, head, ...flags) => adjudge(["compare", base, head, ...flags]);

beforeAll(async () => {
  const project = await vitestProject();
  project.write("bot.test.js", SUITE);
  project.write(
    "vitest.config.js",
    `const reporter = ["adjudge/vitest/reporter", { runsDir: process.env.RUN }];
    export default { test: { reporters: [reporter], pool: "threads" } };`,
  );
  for (const RUN in folders) {
    const judge = await startJudge(({ prompt }) =>
      RUN === "outage" ? down : scores(prompt.includes("Get lost") ? 0.1 : 0.9),
    );
    await project.exec("vitest", ["run"], { RUN, OPENAI_BASE_URL: `${judge.url}/v1` });
    judge.close();
    folders[RUN] = join(project.folder, RUN);
  }
});

/** A real run's record, changed by `edit`. */
function edited(name, edit) {
  const run = readRun(folders[name]);
  edit(run);
  return scratchFile("run.json", JSON.stringify(run));
}

test("two runs of one system pass", async () => {
  const { code, stdout } = await compare(folders.base, folders.same);
  expect(code).toBe(0);
  expect(stdout).toMatch(/^adjudge: No regression beyond noise, over 30 paired cases\./);
  expect(stdout).not.toMatch(/Note|Newly/);
});

test("a regression exits with 1, and names its keys and cases", async () => {
  const { code, stdout } = await compare(folders.base, folders.worse, "--lower-is-better=latency");
  expect(code).toBe(1);
  expect(stdout).toMatch(/^adjudge: Regression: 2 keys/);
  expect(stdout).toMatch(/Pass rate +96\.6% +58\.6% +-37\.9% +-\S+ to -\S+ +29 +REGRESSION/);
  expect(stdout).toMatch(/toMatchTone +0\.872 +0\.569 +-0\.303 .* REGRESSION/);
  expect(stdout).toMatch(/latency .* improved, lower is better/);
  expect(stdout).toMatch(/Newly failing \(12\)\n +bot\.test\.js > reply 0: .*toMatchTone/);
  expect(stdout).toMatch(/Newly passing \(1\)\n.*reply 20\n/);
  expect(stdout).toMatch(/Missing from the head run \(1\)\n.*reply 29\n[^]*renamed/);
});

test("a head run whose judge was down does not pass, though its other scores are fine", async () => {
  const { code, stdout } = await compare(folders.base, folders.outage);
  expect(code).toBe(2);
  expect(stdout).toMatch(/^adjudge: Incomplete[^]*Most cases were inconclusive.*toMatchTone/);
  expect(stdout).not.toMatch(/Newly passing/);
});

test("says when the judge changed, and when there are too few cases", async () => {
  const head = edited("worse", (run) => {
    run.cases.length = 3;
    run.cases[0].samples[0].assertions[0].verdict.judge = "other-model";
  });
  const { code, stdout } = await compare(folders.base, head, "--format=json", "--ignore=latency");
  const result = JSON.parse(stdout);
  expect([code, result.outcome, result.missing.length]).toEqual([0, "tooFew", 27]);
  expect(result.keys.map(({ key }) => key)).toEqual(["Pass rate", "toMatchTone"]);
  expect(result.notes[0]).toMatch(/judge changed.*was gpt-5\.4-mini; now .*other-model/);
});

test("merges shards, and refuses to pass without one", async () => {
  const [run, folder] = [readRun(folders.same), scratchFolder()];
  const save = (index) => {
    const cases = run.cases.filter((_, at) => at % 2 === index - 1);
    const name = `2026-01-01T00-00-00-000Z-00000000-shard-${index}-of-2.json`;
    writeFileSync(
      join(folder, name),
      JSON.stringify({ ...run, cases, shard: { index, count: 2 } }),
    );
  };
  save(1);
  expect((await compare(folders.base, folder)).code).toBe(2);
  save(2);
  expect((await compare(folders.base, folder)).stdout).toMatch(/No regression.* 30 paired/);
});

test.each([
  "`<img src=x>` @zed #7 [a](http://b.test)",
  "a \\| b | c\n\n# @zed ``` <!-- \\",
  "::error::@zed\x1b[2J\u202e\r\n::stop::",
])("markup and controls stay text (%#)", async (text) => {
  const spoil = (judge) => (run) => {
    run.git = { branch: text };
    for (const each of run.cases) {
      Object.assign(each, { file: text, name: text, errors: [{ message: text }] });
      Object.assign(each.samples[0].feedback[0], { key: text, lowerIsBetter: undefined });
      each.samples[0].assertions[0].verdict.judge = judge;
    }
  };
  const runs = [edited("base", spoil("old")), edited("worse", spoil(text))];
  const outputs = {};
  for (const format of ["text", "markdown", "json"]) {
    outputs[format] = (await compare(...runs, "--format", format)).stdout;
    expect(outputs[format]).not.toMatch(/^\s*::|[^\P{Cc}\n]|\u202e/mu);
  }
  expect(JSON.parse(outputs.json).head.branch).toBe(text);
  const html = marked.parse(outputs.markdown);
  const ours = html.replace(/<code>[^<]*<\/code>/g, "");
  expect(html).toContain("@zed");
  expect(ours).not.toMatch(/@zed|<(?!\/?(h3|p|ul|li|strong|table|thead|tbody|tr|th|td)\b)/);
  expect(ours.match(/<td[^>]*>REGRESSION/g)).toHaveLength(3);
});

test("bad input exits with 2", async () => {
  const notARecord = scratchFile("x.json", readFileSync(`${checkout}/package.json`));
  for (const [args, problem] of [
    [[folders.base], /Name two runs/],
    [[folders.base, "nowhere"], /Cannot read run records from nowhere/],
    [[notARecord, folders.base], /is not a run record/],
    [[folders.base, folders.same, "--format=html"], /no such format/],
    [[folders.base, folders.same, "--ignore=latancy"], /Did you mean "latency"/],
  ]) {
    const run = await adjudge(["compare", ...args]);
    expect(run).toEqual({ code: 2, stdout: "", stderr: expect.stringMatching(problem) });
  }
});
