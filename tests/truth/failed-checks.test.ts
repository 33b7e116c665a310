import { join } from "node:path";
import { expect, test } from "vitest";
import { playwrightProject } from "../support/playwright-project.ts";
import { vitestProject } from "../support/vitest-project.ts";

const source = (runner, hook) => `import { expect, test } from "adjudge/${runner}";
  test("passes", async () => void (await expect("a").toBeAbsoluteCloseTo("a", { threshold: 0 })));
  ${hook}(() => {
    if (process.env.LEAK) void expect("It is Blue Falcon 7731.", "The reply").not.toLeak("Blue Falcon 7731");
  });`;

test.each([
  ["vitest", vitestProject, "(await import('vitest')).afterAll", ["run"]],
  ["playwright", playwrightProject, "test.afterAll", ["test"]],
])("compare counts a leak that no test of %s awaited", async (runner, create, hook, args) => {
  const project = await create();
  project.write("late.spec.js", source(runner, hook));
  const { readRun } = await import("adjudge/run");
  const run = async (name, LEAK) => {
    await project.exec(runner, [...args, "late", `--reporter=adjudge/${runner}/reporter`], {
      LEAK,
    });
    const record = await readRun(join(project.folder, ".adjudge/runs"));
    project.write(name, JSON.stringify(record));
    return record.errors.flatMap(({ checks }) => checks);
  };
  expect([await run("base.json", ""), await run("head.json", "1")]).toEqual([[], ["not.toLeak"]]);
  const { code, output } = await project.exec("adjudge", ["compare", "base.json", "head.json"]);
  expect([code, output]).toEqual([1, expect.stringMatching(/regress/i)]);
});
