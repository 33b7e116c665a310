// Many assertions against one judge. src/judge/hosted/schedule/tests.rs has longer runs, on
// simulated time.
import { setTimeout as sleep } from "node:timers/promises";
import { check } from "adjudge";
import { beforeAll, describe, expect, test, vi } from "vitest";
import { down, hangs, judge, rejects, scores } from "../support/judge-server.ts";
import { runVitest, vitestProject } from "../support/vitest-project.ts";
import { captureWarnings } from "../support/warnings.ts";

const tone = (options, text = "Hello.") => check(text).toMatchTone("calm", options);

async function outcomes(count, options) {
  const verdicts = await Promise.all(Array.from({ length: count }, () => tone(options)));
  return [...new Set(verdicts.map(({ outcome }) => outcome))];
}

function perSecond(limit) {
  let times = [];
  return ({ at }) => {
    times = times.filter((time) => time > at - 1000);
    if (times.length >= limit) return rejects(429, {}, { "retry-after": "1" });
    times.push(at);
    return scores(0.1);
  };
}

function inTurn(ms) {
  let last = Promise.resolve();
  return () => (last = last.then(() => sleep(ms, scores(0.1))));
}

function oneOrNone(ms, refusal) {
  let isBusy = false;
  return async () => {
    if (isBusy) return refusal;
    isBusy = true;
    await sleep(ms);
    isBusy = false;
    return scores(0.1);
  };
}

describe("no bad output goes unchecked", () => {
  test.for([
    ["at 50 a second", 150, () => perSecond(50)],
    ["when the line is longer than the timeout", 30, () => inTurn(100), { timeout: 2000 }],
    ["when all but one get a 503", 20, () => oneOrNone(50, down)],
    ["when all but one get a 500", 30, () => oneOrNone(50, rejects(500, {}, down.headers))],
    ["when all but one get a 502", 30, () => oneOrNone(50, rejects(502, {}, down.headers))],
  ])("%s", async ([, count, server, config]) => {
    const started = await judge(server());
    expect(await outcomes(count, started.options(config))).toEqual(["fail"]);
  });
});

test("requests start few, grow while replies come, and stop at `concurrency`", async () => {
  const held = [];
  const server = await judge(() => new Promise((resolve) => held.push(resolve)));
  const all = outcomes(4 + 8 + 10 + 10, server.options({ concurrency: 10 }));
  for (const round of [4, 8, 10, 10]) {
    await vi.waitUntil(() => held.length >= round, { timeout: 30_000 });
    await sleep(30);
    expect(held).toHaveLength(round);
    for (const reply of held.splice(0)) reply(scores(1));
  }
  expect(await all).toEqual(["pass"]);
});

describe("in an outage", () => {
  test("most of many assertions get no retries, and the next answer ends it", async () => {
    captureWarnings();
    let reply = { status: 503, body: {} };
    const server = await judge(() => reply);
    expect(await outcomes(200, server.options())).toEqual(["inconclusive"]);
    const sent = server.requests.length;
    expect(sent).toBeLessThan(300);
    await tone(server.options());
    expect(server.requests).toHaveLength(sent + 1);
    reply = scores(0.1);
    expect(await outcomes(20, server.options())).toEqual(["fail"]);
  });

  test("a judge that hangs is waited for three times, not by every assertion", async () => {
    captureWarnings();
    const server = await judge(hangs, hangs, hangs, scores(0.1));
    for (let index = 0; index < 6; index++) {
      expect((await tone(server.options({ timeout: 700 }))).failureReason).toBe("timeout");
    }
    expect(server.requests).toHaveLength(3);
    expect((await tone(server.options({ timeout: 30_000 }))).outcome).toBe("fail");
  });

  test("one function's trouble is not held against another", async () => {
    captureWarnings();
    const error = { status: 503, headers: down.headers };
    expect(await outcomes(20, { config: { judge: () => Promise.reject(error) } })).toEqual([
      "inconclusive",
    ]);
    const next = vi.fn().mockRejectedValueOnce(error).mockReturnValue({ score: 0.1 });
    expect((await tone({ config: { judge: next } })).outcome).toBe("fail");
  });
});

describe("in other processes", () => {
  let project;
  beforeAll(async () => {
    project = await vitestProject();
  });

  test("four workers share a server that takes one request at a time", async () => {
    const server = await judge(oneOrNone(60, rejects(429, {}, { "retry-after-ms": "20" })));
    for (const file of ["a", "b", "c", "d"]) {
      project.write(
        `four/${file}.test.js`,
        `import { expect, test } from "adjudge/vitest";
         test("x", async () => {
           const asked = Array.from({ length: 15 }, () => expect("Hi.").not.toMatchTone("calm"));
           for (const { score } of await Promise.all(asked)) expect(score).toBe(0.1);
         });`,
      );
    }
    const env = { OPENAI_BASE_URL: server.url };
    const { tests } = await runVitest(project, ["four", "--maxWorkers=4"], env);
    expect(tests.map(({ status }) => status)).toEqual(Array(4).fill("passed"));
  });

  test("time in line is outside a timeout that the user gave a test, but a reply's is not", async () => {
    const server = await judge(({ prompt }) =>
      scores(1, { delay: prompt.includes("Slow") ? 3500 : 0 }),
    );
    project.write(
      "line.test.js",
      `import { beforeAll, describe, expect, test } from "adjudge/vitest";
       const ask = (text) => expect(text).toMatchTone("calm", { config: { concurrency: 1 } });
       const behind = () => new Promise((go) => setTimeout(go, 200)).then(() => ask("Hi."));
       beforeAll(() => ask("Hi."));
       describe.concurrent("all", { timeout: 2000 }, () => {
         test("first", () => ask("Slow."), 60_000);
         test("argument", behind, 2000);
         test("option", { timeout: 2000 }, behind);
         test.each([1])("suite", behind);
       });
       test("slow", () => ask("Slow."), 300);`,
    );
    const { tests } = await runVitest(project, ["line"], { OPENAI_BASE_URL: server.url });
    expect(tests.map(({ status }) => status)).toEqual([...Array(4).fill("passed"), "failed"]);
    expect(tests[4].failureMessages[0]).toContain("Test timed out in 300ms");
  });

  test("a run's later files learn of a judge that hangs, but the next run tries again", async () => {
    let reply = hangs;
    const server = await judge(() => reply);
    const options = JSON.stringify(server.options({ timeout: 2000 }));
    for (const file of ["a", "b", "c", "d"]) {
      project.write(
        `hung/${file}.test.js`,
        `import { expect, test } from "adjudge/vitest";
         test("x", () => expect("Hi.").toMatchTone("calm", ${options}));`,
      );
    }
    await runVitest(project, ["hung", "--maxWorkers=1"]);
    expect(server.requests).toHaveLength(3);
    reply = scores(0.1);
    expect((await runVitest(project, ["hung/a"])).tests[0].status).toBe("failed");
  });

  test.skipIf(process.platform === "win32")("few open files lose no assertion", async () => {
    const server = await judge(scores(0.1, { delay: 100 }));
    project.write(
      "many.js",
      `import { check } from "adjudge";
       const asked = Array.from({ length: 300 }, () => check("Hi.").toMatchTone("calm"));
       console.log([...new Set((await Promise.all(asked)).map(({ outcome }) => outcome))].join());`,
    );
    const env = { OPENAI_BASE_URL: server.url };
    const { stdout } = await project.run("sh", ["-c", "ulimit -n 64 && node many.js"], env);
    expect(stdout).toBe("fail\n");
  });
});
