// What users stored with the release de46fb9 must open whole in every later one. The files in
// de46fb9/ were written by that release, and never change.
import { randomUUID } from "node:crypto";
import { copyFileSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { gunzipSync } from "node:zlib";
import { check } from "adjudge";
import { readRun } from "adjudge/run";
import { Ajv2020 } from "ajv/dist/2020.js";
import { beforeAll, describe, expect, test } from "vitest";
import schema from "../../docs/run-record.schema.json" with { type: "json" };
import { dashboard, newFile } from "../dashboard/support/fixture.ts";
import { payload } from "../dashboard/support/payloads.mjs";
import { vitestProject } from "../support/vitest-project.ts";

const folder = join(import.meta.dirname, "de46fb9");
const released = JSON.parse(readFileSync(join(folder, "run.json"), "utf8"));
const verdictsOf = ({ cases }) =>
  cases.flatMap(({ samples }) => samples[0].assertions.map(({ verdict }) => verdict));
const filesIn = (path) =>
  readdirSync(path).map((name) => [name, readFileSync(join(path, name), "utf8")]);

let project, replay;
beforeAll(async () => {
  project = await vitestProject();
  project.copy("tests/released/de46fb9");
  const args = ["run", "--reporter=default", "--reporter=adjudge/vitest/reporter"];
  replay = await project.exec("vitest", args, { CI: "true" });
});

test("the recordings replay with no key, and stay as they are", () => {
  expect(replay).toMatchObject({ code: 0, output: expect.stringContaining("7 passed (7)") });
  const verdicts = verdictsOf(readRun(join(project.folder, ".adjudge/runs")));
  const judged = ({ score, reasoning, judge, parts }) => ({ score, reasoning, judge, parts });
  expect(verdicts.map(judged)).toEqual(verdictsOf(released).map(judged));
  expect(verdicts.map(({ cached }) => cached)).toEqual(Array(6).fill(true));
  expect(filesIn(join(project.folder, "recordings"))).toEqual(filesIn(join(folder, "recordings")));
});

test("a recording of Markdown is found, though such text is now split another way", async () => {
  const output = "## Shipping\n\n- **Standard** costs $5 [1].\n- **Express** costs $15.\n";
  const config = { recordings: join(folder, "markdown-recordings") };
  const context = "Standard costs $5. Express costs $15.";
  expect(await check(output).toBeGroundedIn(context, { config })).toMatchObject({
    cached: true,
    judge: "gpt-5.4-mini",
    parts: [{ quote: "- **Standard** costs $5 [1]." }, { quote: "- **Express** costs $15." }],
  });
});

test("every kind of question replays, and adjudge record rewrites them all with no key", async () => {
  const replayed = async (...command) => {
    const args = [...command, "node", "every-kind.mjs"];
    const { code, stdout } = await (command.length > 0
      ? project.exec("adjudge", args, { CI: "true" })
      : project.run("node", args.slice(1), { CI: "true" }));
    expect([code, stdout]).toEqual([0, project.read("every-kind.txt")]);
    return readdirSync(join(project.folder, "every-kind"));
  };
  const old = await replayed();
  const rewritten = await replayed("record", "--");
  expect(rewritten.filter((name) => old.includes(name))).toEqual([]);
  expect(await replayed()).toEqual(rewritten);
});

describe("the run record", () => {
  test("is read with nothing lost, and meets the published schema", () => {
    expect(readRun(join(folder, "run.json"))).toEqual(released);
    const validate = new Ajv2020({ strict: false, logger: false }).compile(schema);
    validate(released);
    expect(validate.errors).toBeNull();
  });

  test("is reported with every test and verdict", async () => {
    const run = await project.exec("adjudge", ["report", "run.json", "-o", "report.html"]);
    expect(run).toMatchObject({
      code: 0,
      stdout: expect.stringMatching(/^7 tests, 7 passed.*Run passed\.\n/),
    });
    const blocks = project
      .read("report.html")
      .matchAll(/<script type="application\/gzip">([^<]*)/g);
    const data = Array.from(blocks, ([, text]) => gunzipSync(Buffer.from(text, "base64"))).join();
    for (const { id } of released.cases) expect(data).toContain(id);
    for (const { reasoning } of verdictsOf(released)) expect(data).toContain(reasoning);
  });

  test("is paired, case for case, with a new one", async () => {
    const { code, stdout } = await project.exec("adjudge", [
      "compare",
      "run.json",
      ".adjudge/runs",
    ]);
    expect(stdout).toMatch(/^adjudge: .* 7 paired cases\./);
    expect(stdout).toMatch(/toBeGroundedIn +0\.900 +0\.900/);
    expect(code).toBe(0);
  });
});

test("the database opens with its project, key, run and evaluations, and takes a new run", async () => {
  const db = newFile();
  copyFileSync(join(folder, "dashboard.db"), db);
  const server = await dashboard(db);
  await server.signIn();
  expect(await server.keys("list")).toMatch(/1 {2}adj_…6704 {2}created 2027-01-01 {2}shop/);
  expect((await server.view("/")).projects).toMatchObject([
    { slug: "shop", runs: 1, evaluations: 7 },
  ]);

  const view = await server.view(`/projects/shop/runs/${released.id}`);
  expect(view).toMatchObject({
    id: released.id,
    startedAt: released.startedAt,
    checksOnly: true,
    totals: { passed: 7 },
    figures: { evaluations: 7 },
    overview: { run: { finishedAt: released.finishedAt, runner: released.runner } },
  });
  const shown = JSON.stringify(view);
  for (const { name } of released.cases) expect(shown).toContain(`"name":"${name}"`);
  for (const { reasoning } of verdictsOf(released)) expect(shown).toContain(reasoning);

  const { key, send, view: pageAt } = await server.project("shop");
  expect((await send({ ...released, id: randomUUID() })).status).toBe(200);
  expect((await pageAt("/tests/1")).history.map((it) => it.checksOnly)).toEqual([false, true]);
  expect((await pageAt("/compare")).comparison.pairedCases).toBe(7);
  expect((await server.ingest(key, payload("shop"))).status).toBe(200);
  expect((await server.view("/")).projects).toMatchObject([{ runs: 3 }]);
});

test("the database keeps every evaluation as it was, and all that it knew of a run", async () => {
  const db = newFile();
  copyFileSync(join(folder, "dashboard.db"), db);
  const [ciUrl, metadata] = ["https://ci.example.com/7", [["prompt", '"v2"']]];
  const shard = { index: 1, count: 2 };
  const info = { branch: "main", commit: "abc1234", ciProvider: "jenkins", ciUrl, metadata, shard };
  const rowsOf = (table, change = "SELECT ?") => {
    using sqlite = new DatabaseSync(db);
    sqlite.prepare(change).run(JSON.stringify({ ...info, runner: null, finishedAt: null }));
    return sqlite.prepare(`SELECT id, run, test, position, json FROM ${table}`).all();
  };
  const before = rowsOf("evaluations", "UPDATE runs SET info = json_patch(info, ?)");
  const server = await dashboard(db);
  await server.signIn();
  expect(rowsOf("items")).toEqual(before);
  const { overview } = await server.view(`/projects/shop/runs/${released.id}`);
  expect(overview).toMatchObject({
    result: "incomplete",
    run: {
      git: { branch: "main", commit: "abc1234" },
      ci: { provider: "jenkins", url: ciUrl },
      metadata: Object.fromEntries(metadata),
      shards: 2,
    },
  });
});
