import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { playwrightProject } from "../support/playwright-project.ts";
import { runtimesProject } from "../support/runtimes-project.ts";
import { vitestProject } from "../support/vitest-project.ts";
import { completion, startModel, storedIn } from "./support.ts";

const MISS = /has no recording[^]*Recorded +"«Hi»"\s+Now +"«Hello»"/;

async function setUp(project, handle, folder = ".") {
  const model = await startModel(handle);
  onTestFinished(model.close);
  project.copy("tests/calls/fixtures", folder);
  const env = (more) => ({ MODEL_URL: model.url, CI: "", ...more });
  return { model, env, recordings: join(project.folder, "recordings") };
}

async function latestRun(project) {
  const { readRun } = await import("adjudge/run");
  return readRun(join(project.folder, ".adjudge/runs"));
}

const scores = ({ feedback }) => Object.fromEntries(feedback.map(({ key, score }) => [key, score]));

test("Vitest replays each sample, with its original usage, and fails a miss that the app hides", async () => {
  const project = await vitestProject();
  const { model, env } = await setUp(project);
  const args = ["run", "evals", "--reporter=default", "--reporter=adjudge/vitest/reporter"];
  const first = await project.exec("vitest", args, env());
  expect(first.output).toContain("App cost      $0.0010 (500 tokens in, 100 out) for 5 calls\n");
  expect(first.output).not.toContain("Judge cost");
  const [repeated, stepped] = (await latestRun(project)).cases;
  expect(repeated.samples.map(({ output }) => output)).toEqual(["Reply 1", "Reply 2", "Reply 3"]);
  expect(scores(stepped.samples[0])).toEqual({
    latencyMs: expect.any(Number),
    inputTokens: 200,
    outputTokens: 40,
    totalTokens: 240,
    costUsd: expect.closeTo(0.0004, 9),
  });

  const again = await project.exec("vitest", args, env({ CI: "true" }));
  expect(again.output).toContain("for 5 calls, 5 replayed at no cost");
  const essentials = (samples) => samples.map(({ output, feedback }) => ({ output, feedback }));
  const replayed = (await latestRun(project)).cases.flatMap(({ samples }) => samples);
  expect(essentials(replayed)).toEqual(essentials([...repeated.samples, ...stepped.samples]));

  const changed = await project.exec("vitest", args, env({ CI: "true", PROMPT: "Hello" }));
  expect(changed).toMatchObject({ code: 1, output: expect.stringMatching(MISS) });
  expect(model.requests).toHaveLength(5);
});

test("a budget holds the calls' sums, and fails on one that is partly unknown", async () => {
  const project = await vitestProject();
  const { env } = await setUp(project);
  const { code, output } = await project.exec("vitest", ["run", "budget"], env());
  expect([code, ...output.match(/maxScores: [^{].*/g)]).toEqual([
    1,
    "maxScores: the mean of `totalTokens` is 120 (n = 1), above 100.",
    "maxScores: `costUsd` is unknown for a call to other. Give its model a price in `pricing`.",
    expect.stringContaining("`latencyMs` is unknown for a call to other. Give logUsage"),
  ]);
});

test("gates name the missing recording that ended every test, and each test has it once", async () => {
  const project = await vitestProject();
  const { env } = await setUp(project);
  const args = [
    "run",
    "unrecorded.test",
    "--reporter=default",
    "--reporter=adjudge/vitest/reporter",
  ];
  const { output } = await project.exec("vitest", args, env({ CI: "true" }));
  expect(output.match(/^(minScores|maxScores|The first error): .*/gm)).toEqual([
    "minScores: `accuracy` has no scores. Every test ended in an error.",
    "maxScores: `costUsd` has no scores. Every test ended in an error.",
    expect.stringContaining("has no recording"),
  ]);
  expect((await latestRun(project)).cases.map(({ errors }) => errors.length)).toEqual([1, 1]);
});

test("Playwright gives a miss that the app lets through once", async () => {
  const project = await playwrightProject();
  const { env } = await setUp(project);
  const args = ["test", "unrecorded.spec", "--reporter=line,adjudge/playwright/json-reporter"];
  await project.exec("playwright", args, env({ CI: "true" }));
  const [{ errors }] = (await latestRun(project)).cases;
  expect(errors).toMatchObject([{ message: expect.stringContaining("has no recording") }]);
});

test("a budget counts each of the app's calls for its own test, or fails", async () => {
  const project = await vitestProject();
  const reply = (_, count) =>
    model.requests[count - 1].includes("Hang") ? new Promise(() => {}) : completion("Hello.");
  const { model, env } = await setUp(project, reply);
  const { output } = await project.exec("vitest", ["run", "uncounted"], env());
  expect(output.match(/(?<=FAIL .* > ).*|maxScores: [^{].*/g)).toEqual([
    "side by side",
    expect.stringContaining("a call could not be tied to its test"),
    "late",
    expect.stringMatching(/the mean of `latencyMs` is .* above 100/),
    expect.stringContaining("`totalTokens` is unknown for a call to small"),
    "two models",
    expect.stringContaining("`totalTokens` is 240"),
  ]);
});

test("a name that a later check finds is taken out of the test's recordings", async () => {
  const project = await vitestProject();
  const reply = (_, count) => completion(count === 1 ? "Hello." : "The parcel went to Ana Ruiz.");
  const { env, recordings } = await setUp(project, reply);
  const { output } = await project.exec("vitest", ["run", "found"], env());
  expect(output).toContain("is not stored, because it holds a person's name");
  expect(storedIn(recordings)).toEqual([
    expect.stringContaining("Greet [NAME_1]"),
    expect.stringContaining('"sealed"'),
  ]);
  expect(storedIn(recordings).join()).not.toContain("Ana Ruiz");
});

test("a refresh that gets no fit reply takes away only a recording that is private", async () => {
  const project = await vitestProject();
  const replies = ["Hello.", { error: "No credit" }, "It is Blue Falcon.", { error: "No credit" }];
  const reply = (_, count) => [replies[count - 1]].map((it) => (it.error ? it : completion(it)))[0];
  const { env, recordings } = await setUp(project, reply);
  const args = [
    "record",
    "--refresh",
    "--",
    "node",
    "node_modules/vitest/vitest.mjs",
    "run",
    "secret",
  ];
  const refresh = async (SECRET) => {
    const { code } = await project.exec("adjudge", args, env({ SECRET }));
    return [code, storedIn(recordings).map((text) => text.includes("Hello."))];
  };
  expect(await refresh("Blue Falcon")).toEqual([0, [true]]);
  expect(await refresh("Blue Falcon")).toEqual([1, [true]]);
  expect(await refresh("Blue Falcon")).toEqual([1, [true]]);
  expect(await refresh("Hello")).toEqual([1, []]);
});

test("Playwright records the app's usage, and fails a miss that the app hides", async () => {
  const project = await playwrightProject();
  const { model, env } = await setUp(project);
  const args = [
    "test",
    "page.spec",
    "--repeat-each=2",
    "--reporter=line,adjudge/playwright/json-reporter",
  ];
  await project.exec("playwright", args, env());
  const again = await project.exec("playwright", args, env({ CI: "true" }));
  expect(again.output).toContain("for 4 calls, 4 replayed at no cost");
  const [{ samples }] = (await latestRun(project)).cases;
  expect(samples.map((sample) => scores(sample).totalTokens)).toEqual([240, 240]);
  const changed = await project.exec("playwright", args, env({ CI: "true", PROMPT: "Hello" }));
  expect(changed).toMatchObject({ code: 1, output: expect.stringMatching(MISS) });
  expect(model.requests).toHaveLength(4);
});

describe.each([
  [
    "Jest",
    "cjs",
    `const { recordedFetch } = require("adjudge");`,
    "test",
    (project, file, env) => project.exec("jest", ["--config", '{"testRegex":"cjs$"}', file], env),
  ],
  [
    "Deno",
    "js",
    `import { recordedFetch } from "adjudge";`,
    "Deno.test",
    (project, file, env) => project.deno(["test", "-ERWN", "--no-prompt", file], env),
  ],
  [
    "node:test",
    "mjs",
    `import { recordedFetch } from "adjudge"; import { test } from "node:test";`,
    "test",
    (project, file, env) => project.run("node", ["--test", file], env),
  ],
])("%s", (_, extension, imports, declare, run) => {
  test("replays, and fails a miss that the app hides", async () => {
    const [project, model] = [await runtimesProject(), await startModel()];
    onTestFinished(model.close);
    const file = `calls/app.test.${extension}`;
    project.write(
      file,
      `${imports}
      const recorded = recordedFetch({ config: { recordings: "calls/${extension}" } });
      ${declare}("asks", async () => {
        const asked = recorded("${model.url}", { method: "POST", body: process.env.PROMPT });
        await asked.then((response) => response.text(), () => "Sorry.");
      });`,
    );
    expect(await run(project, file, { CI: "", PROMPT: "Hi" })).toMatchObject({ code: 0 });
    expect(await run(project, file, { CI: "true", PROMPT: "Hi" })).toMatchObject({ code: 0 });
    const changed = await run(project, file, { CI: "true", PROMPT: "Hello" });
    expect(changed).toMatchObject({ code: 1, output: expect.stringMatching(MISS) });
    expect(model.requests).toHaveLength(1);
  });
});
