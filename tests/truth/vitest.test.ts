import { beforeAll, describe, expect, test } from "vitest";
import { runVitest, surprises, VITEST, vitestProject } from "../support/vitest-project.ts";

describe(`green means checked in ${VITEST}`, () => {
  let project;
  beforeAll(async () => {
    project = await vitestProject();
    project.copy("tests/truth/fixtures/vitest");
  });

  test("only null leaves an evaluator's mean", async () => {
    expect(surprises(await runVitest(project, ["undefined"]))).toEqual([]);
  });
});
