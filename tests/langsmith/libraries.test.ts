import { expect, test } from "vitest";
import { createProject, pinned } from "../support/project.ts";
import { runVitest, surprises, VITEST } from "../support/vitest-project.ts";
import { serve } from "./project.ts";

test("openevals and agentevals log each result once, on their own test", async () => {
  const libraries = ["openevals@0.2.2", "agentevals@0.0.7", pinned("langsmith")];
  const project = await createProject([VITEST, ...libraries]);
  project.copy("tests/langsmith/fixtures/openevals.test.ts", "openevals.test.ts");
  const server = await serve();
  const run = await runVitest(project, [], { ...server.env, LANGSMITH_TRACING: "true" });
  expect(surprises(run)).toEqual([]);
  const scoresOf = (name) =>
    server
      .feedbackOn(server.runsNamed(name)[0])
      .flatMap(({ key, score }) => (key === "pass" ? [] : `${key} ${score}`));
  expect(["called", "wrapped", "asserted", "trajectory"].map(scoresOf)).toEqual([
    ["exact_match false"],
    ["exact_match true"],
    ["exact_match true"],
    ["trajectory_strict_match true"],
  ]);
  expect(new Set(server.runs.map((run) => run.session_name)).size).toBe(1);
});
