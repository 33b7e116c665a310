// Fills a dashboard through eight writers at once, and times every page at each size.
// Usage: node bench/dashboard.mjs [SMALL LARGE]    (numbers of evaluations, in thousands)
import assert from "node:assert/strict";
import { mkdtempSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { batchOf, evaluations, payload } from "../tests/dashboard/support/payloads.mjs";
import { startDashboard } from "../tests/dashboard/support/server.mjs";

const WRITERS = 8;
const RUN_SIZE = 1000;
const BATCH_SIZE = 500;
const REPEATS = 25;
const TYPES = ["groundedness", "pii", "sentiment", "schema", "fuzzy"];
const [small = 100, large = 1000] = process.argv.slice(2).map(Number);

/** One run a day, on four branches: 200 tests with five checks each. */
function runOf(index) {
  const all = evaluations(RUN_SIZE, (place) => {
    const score = ((place * 37 + index * 11) % 100) / 100;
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
  const started_at = new Date(Date.UTC(2020, 0, 1 + index)).toISOString();
  return payload("bench", all, { started_at, branch: `branch-${index % 4}` });
}

/** A server with `count` runs, all of them found in its file. */
async function fill(server, count) {
  const key = await server.createKey("bench");
  let next = 0;
  async function write() {
    while (next < count) {
      const run = runOf(next++);
      for (let first = 0; first < RUN_SIZE; first += BATCH_SIZE) {
        const reply = await server.ingest(key, batchOf(run, first, first + BATCH_SIZE));
        assert.equal(reply.evaluations_ingested, BATCH_SIZE);
      }
    }
  }
  const start = performance.now();
  await Promise.all(Array.from({ length: WRITERS }, write));
  const rate = Math.round((count * RUN_SIZE) / ((performance.now() - start) / 1000));

  const db = new DatabaseSync(server.db, { readOnly: true });
  const { stored, tallied } = db
    .prepare(
      `SELECT (SELECT count(*) FROM evaluations) AS stored,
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
    "a run": `${root}/runs/${runs[0].info.id}`,
    "a run, searched": `${root}/runs/${runs[0].info.id}?search=question+1`,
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
} finally {
  await Promise.all(servers.map((server) => server.stop()));
  rmSync(folder, { recursive: true });
}
