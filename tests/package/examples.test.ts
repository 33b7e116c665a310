import { readFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { checkout, createProject, pinned } from "../support/project.ts";
import { runVitest, surprises, VITEST, vitestProject } from "../support/vitest-project.ts";

let project;
beforeAll(async () => {
  project = await vitestProject();
  project.copy("examples", "examples");
});

test("the README's test fails with the message that it shows", async () => {
  const readme = readFileSync(join(checkout, "README.md"), "utf8");
  const [, code, shown] = /```ts\n([^]*?)```\s*```text\n([^]*?)\n```/.exec(readme);
  project.write("readme.test.ts", code);
  const { tests } = await runVitest(project, ["readme.test"]);
  expect(tests.flatMap((each) => each.failureMessages)).toEqual([expect.stringContaining(shown)]);
});

test("the support bot example passes, and shows both failures", async () => {
  const { code, output } = await project.exec("vitest", ["run", "--root", "examples/support-bot"]);
  expect(output).toMatch(/Unsupported claim[^]*toBeFreeOfPII[^]*6 passed/);
  expect(output).not.toContain("4242 4242");
  expect(code).toBe(0);
});

test("the RAG and agent examples pass with no key", async () => {
  const run = await runVitest(project, ["examples/rag", "examples/agent"]);
  expect(surprises(run)).toEqual([]);
  expect(run.tests).toHaveLength(10);
});

test("the evals example replays both prompts in CI, with no key", async () => {
  const own = await createProject([VITEST, pinned("ai"), pinned("@ai-sdk/openai")]);
  own.copy("examples/evals");
  const { code, output } = await own.exec("vitest", ["run"], { CI: "true" });
  expect(output).toMatch(/24 passed[^]*accuracy[^]*24 replayed at no cost/);
  expect(code).toBe(0);
});

// What the offline judge cannot do runs against a stand-in, which checks the code, not the verdict.
const DOCS_PRELUDE = `
  import { configure, defineJudge } from "adjudge";
  import { expect, test } from "adjudge/vitest";
  const judge = (prompt) => ({ score: 1, winner: /<first-\\w+>\\nSoon/.test(prompt) ? "second" : "first" });
  const example = (name, body) => test(name, async () => {
    configure({});
    await body().catch((error) => {
      if (error.code !== "needs_hosted_judge") throw error;
      configure({ judge });
      return body();
    });
  });`;

test("every matcher has an example on the matchers page, and they all run", async () => {
  const page = readFileSync(join(checkout, "docs/reference/matchers.md"), "utf8");
  const blocks = [...page.matchAll(/^```ts\n([^]*?)^```/gm)].map(([, code]) => code);
  const { matchers } = await import("adjudge");
  expect(Object.keys(matchers).filter((name) => !blocks.join().includes(`.${name}(`))).toEqual([]);
  const tests = blocks.map(
    (code, index) => `example("block ${index + 1}", async () => {\n${code}});`,
  );
  project.write("docs.test.ts", [DOCS_PRELUDE, ...tests].join("\n"));
  expect(surprises(await runVitest(project, ["docs.test"]))).toEqual([]);
});
