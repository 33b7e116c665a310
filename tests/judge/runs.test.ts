// What must hold across a run's workers, and from one run to the next.
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { down, judge, says, scores } from "../support/judge-server.ts";
import { runVitest, vitestProject } from "../support/vitest-project.ts";

let project;
beforeAll(async () => {
  project = await vitestProject();
});

test.each(["forks", "threads"])(
  "maxCostUsd holds across concurrent tests in %s, for one run",
  async (pool) => {
    const server = await judge(scores(1, { delay: 30 }));
    const pricing = { "gpt-5.4-mini": { inputPerToken: 0.01, outputPerToken: 0 } };
    for (const file of ["a", "b", "c"]) {
      project.write(
        `spend/${file}.test.js`,
        `import { expect, test } from "adjudge/vitest";
       const options = ${JSON.stringify(server.options({ maxCostUsd: 3.5, pricing }))};
       test.concurrent.each([1, 2, 3])("%s", () => expect("Hi.").toMatchTone("calm", options));`,
      );
    }
    const { tests } = await runVitest(project, ["spend", `--pool=${pool}`, "--maxWorkers=2"]);
    // Each reply costs a dollar.
    expect(server.requests).toHaveLength(4);
    const failures = tests.flatMap((each) => each.failureMessages);
    expect(failures).toEqual(Array(5).fill(expect.stringContaining("`maxCostUsd` is $3.5")));
  },
);

test("replies that end in an error count in the run's cost", async () => {
  const server = await judge(says("No JSON here."));
  const pricing = { "gpt-5.4-mini": { inputPerToken: 0.01, outputPerToken: 0 } };
  project.write(
    "wasted.test.js",
    `import { expect, test } from "adjudge/vitest";
     test("x", () => expect("Hi.").toMatchTone("calm", ${JSON.stringify(server.options({ pricing }))}));`,
  );
  const { output } = await runVitest(project, ["wasted", "--reporter=adjudge/vitest/reporter"]);
  expect(server.requests).toHaveLength(2);
  expect(output).toContain("$2.00 (200 tokens in, 40 out)");
});

test("five repeats are five samples, and a rerun replays them", async () => {
  const server = await judge(...[0.75, 0.8, 0.85, 0.9, 0.95, 0].map((score) => scores(score)));
  project.write(
    "repeat.test.js",
    `import { expect, test } from "adjudge/vitest";
     test("x", { repeats: 4 }, async () => console.log("got", (await expect("Hi.").toMatchTone("calm", { config: { cache: true } })).score));`,
  );
  for (let run = 0; run < 2; run++) {
    const { output } = await runVitest(project, ["repeat"], { OPENAI_BASE_URL: server.url });
    expect(output.match(/(?<=got ).*/g)).toEqual(["0.75", "0.8", "0.85", "0.9", "0.95"]);
  }
  expect(server.requests).toHaveLength(5);
});

test("adjudge record adds, refreshes and prunes", async () => {
  const server = await judge(scores(0.9));
  project.write(
    "suite.js",
    `import { configure, expect } from "adjudge";
     configure({ recordings: "verdicts" });
     for (const text of process.argv.slice(2)) await expect(text === "crash" ? null : text).toMatchTone("calm");`,
  );
  project.write("verdicts/notes.json", "{}");
  const env = { CI: "true", OPENAI_BASE_URL: server.url };
  async function record(flags, texts) {
    const { code } = await project.exec(
      "adjudge",
      ["record", ...flags, "--", "node", "suite.js", ...texts],
      env,
    );
    return [code, server.requests.length, readdirSync(join(project.folder, "verdicts")).length - 1];
  }
  expect(await record([], ["a", "b", "c"])).toEqual([0, 3, 3]);
  expect(await record(["--refresh"], ["a"])).toEqual([0, 4, 3]);
  expect(await record(["--prune", "verdicts"], ["a", "crash"])).toEqual([1, 4, 3]);
  expect(await record(["--prune", "verdicts"], [])).toEqual([1, 4, 3]);
  expect(await record(["--prune", "verdicts"], ["a", "b"])).toEqual([0, 4, 2]);
  expect((await project.run("node", ["suite.js", "a", "b"], { CI: "true" })).code).toBe(0);
});

test("adjudge record fails, and prunes nothing, when a question goes unanswered", async () => {
  let isDown = false;
  const server = await judge(({ prompt }) =>
    isDown && prompt.includes("\nb\n") ? down : scores(1),
  );
  project.write(
    "partial.js",
    `import { configure, expect } from "adjudge";
     configure({ recordings: "partial" });
     for (const text of ["a", "b", "c"]) await expect(text).toMatchTone("calm");`,
  );
  const record = (...flags) =>
    project.exec("adjudge", ["record", ...flags, "--", "node", "partial.js"], {
      OPENAI_BASE_URL: server.url,
    });
  expect((await record()).code).toBe(0);
  isDown = true;
  expect(await record("--refresh", "--prune", "partial")).toMatchObject({
    code: 1,
    output: expect.stringContaining(
      "1 question or call could not be recorded, so nothing was pruned",
    ),
  });
  expect((await record("--refresh")).code).toBe(1);
  expect(readdirSync(join(project.folder, "partial"))).toHaveLength(3);
});
