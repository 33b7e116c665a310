// Fills a dashboard through eight writers at once, and times every page at each size. Half of the
// runs are records, and half are in LLMAssert's format. Then it times pages during a large replay.
// Usage: node bench/dashboard.mjs [SMALL LARGE]    (numbers of evaluations, in thousands)
import assert from "node:assert/strict";
import { mkdtempSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { setTimeout as sleep } from "node:timers/promises";
import { batchOf, evaluations, payload } from "../tests/dashboard/support/payloads.mjs";
import { record, testCase } from "../tests/dashboard/support/payloads.mjs";
import { startDashboard } from "../tests/dashboard/support/server.mjs";

const WRITERS = 8;
const RUN_SIZE = 1000;
const BATCH_SIZE = 500;
const REPEATS = 25;
const TYPES = ["groundedness", "pii", "sentiment", "schema", "fuzzy"];
const [small = 100, large = 1000] = process.argv.slice(2).map(Number);

const scoreOf = (index, place) => ((place * 37 + index * 11) % 100) / 100;
const startOf = (index) => new Date(Date.UTC(2020, 0, 1 + index)).toISOString();

/** One run a day, on four branches: 200 tests with five checks each. */
function runOf(index) {
  const all = evaluations(RUN_SIZE, (place) => {
    const score = scoreOf(index, place);
    return {
      assertion_type: TYPES[place % TYPES.length],
      test_name: `answers question ${Math.floor(place / TYPES.length)}`,
      input_text: `Order ${place} can be sent back within thirty days, and the refund takes a week.`,
      context_text: "Unopened items may be returned within thirty days of delivery.",
      score,
      result: score < 0.05 ? "fail" : "pass",
      judge_cost_usd: 0.0003,
    };
  });
  return payload("bench", all, { started_at: startOf(index), branch: `branch-${index % 4}` });
}

function recordOf(index) {
  const { evaluations: all, run } = runOf(index);
  const cases = Object.entries(Object.groupBy(all, (it) => it.test_name)).map(([name, checks]) => {
    const test = testCase(name, { score: 1 });
    const [sample] = test.samples;
    const [{ verdict, ...check }] = sample.assertions;
    sample.assertions = checks.map(({ score, result, ...it }) => ({
      ...check,
      matcher: it.assertion_type,
      output: it.input_text,
      arguments: { context: it.context_text },
      verdict: { ...verdict, score, outcome: result, pass: result === "pass" },
    }));
    return test;
  });
  return record(cases, { startedAt: run.started_at, branch: run.branch });
}

/** A server with `count` runs, all of them found in its file. */
async function fill(server, count) {
  const { key, send } = await server.project("bench");
  let next = 0;
  async function write() {
    while (next < count) {
      const index = next++;
      const isRecord = index % 2 === 1;
      const run = isRecord ? recordOf(index) : runOf(index);
      for (let first = 0; first < RUN_SIZE; first += BATCH_SIZE) {
        const end = first + BATCH_SIZE;
        const stored = isRecord
          ? (await send(run, first / TYPES.length, end / TYPES.length)).tests_ingested *
            TYPES.length
          : (await server.ingest(key, batchOf(run, first, end))).evaluations_ingested;
        assert.equal(stored, BATCH_SIZE);
      }
    }
  }
  const start = performance.now();
  await Promise.all(Array.from({ length: WRITERS }, write));
  const rate = Math.round((count * RUN_SIZE) / ((performance.now() - start) / 1000));

  const db = new DatabaseSync(server.db, { readOnly: true });
  const { stored, tallied } = db
    .prepare(
      `SELECT (SELECT sum(coalesce(json_array_length(json, '$.samples[0].assertions'), 1))
          FROM items) AS stored,
        sum((tally ->> 'passed') + (tally ->> 'failed')) AS tallied
      FROM day_tallies WHERE branch = 0 AND kind = ''`,
    )
    .get();
  db.close();
  assert.deepEqual([stored, tallied], [count * RUN_SIZE, count * RUN_SIZE]);
  const megabytes = Math.round(statSync(server.db).size / 1e6);
  console.log(`${stored} evaluations stored and tallied, ${rate} a second, ${megabytes} MB`);
}

async function pathsOf(server) {
  await server.signIn();
  const root = "/projects/bench";
  const { runs } = await server.view(`${root}/runs`);
  return {
    projects: "/",
    "trends, runs by check": root,
    "trends, runs of one branch": `${root}?branch=branch-1`,
    "trends, days by check": `${root}?by=day`,
    "trends, days by branch": `${root}?by=day&split=branch`,
    runs: `${root}/runs`,
    "a run": `${root}/runs/${runs[0].id}`,
    "a test's history": `${root}/tests/1`,
    "two runs compared": `${root}/compare`,
    thresholds: `${root}/thresholds`,
  };
}

async function time(server, path) {
  const start = performance.now();
  assert.equal((await server.view(path)).status, 200);
  return performance.now() - start;
}

async function timeDuringReplay(server) {
  const input_text = "The refund takes a week. ".repeat(30);
  const body = JSON.stringify(
    payload(
      "large",
      evaluations(30_000, () => ({ input_text })),
    ),
  );
  const key = await server.createKey("large");
  const [start, times] = [performance.now(), []];
  let reply;
  const storing = server.ingest(key, body).then((given) => (reply = given));
  while (!reply) {
    times.push(await time(server, "/projects/bench/runs"));
    await Promise.race([storing, sleep(50)]);
  }
  assert.equal(reply.evaluations_ingested, 30_000);
  const seconds = ((performance.now() - start) / 1000).toFixed(1);
  const [median, worst] = [times.sort((a, b) => a - b)[times.length >> 1], times.at(-1)];
  console.log(
    `A replay of ${Math.round(body.length / 1e6)} MB took ${seconds} s. Meanwhile the list of runs ` +
      `took ${median.toFixed(1)} ms, and at worst ${worst.toFixed(0)} ms, of ${times.length} requests.`,
  );
}

const folder = mkdtempSync(join(tmpdir(), "adjudge-bench-"));
const servers = [];
try {
  for (const count of [small, large]) {
    servers.push(await startDashboard(join(folder, `${servers.length}.db`)));
    await fill(servers.at(-1), count);
  }
  const paths = await Promise.all(servers.map(pathsOf));
  const table = {};
  for (const page of Object.keys(paths[0])) {
    // The sizes take turns, so that other work on the machine slows both alike.
    const times = [[], []];
    for (let turn = 0; turn < 2 * REPEATS; turn++) {
      times[turn % 2].push(await time(servers[turn % 2], paths[turn % 2][page]));
    }
    const [a, b] = times.map((all) => all.sort((x, y) => x - y)[REPEATS >> 1]);
    table[page] = {
      "small, ms": +a.toFixed(1),
      "large, ms": +b.toFixed(1),
      ratio: +(b / a).toFixed(2),
    };
  }
  console.table(table);
  await timeDuringReplay(servers[1]);
} finally {
  await Promise.all(servers.map((server) => server.stop()));
  rmSync(folder, { recursive: true });
}
