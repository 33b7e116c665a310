import { expect, test } from "vitest";
import { createProject, pinned } from "../support/project.ts";

test("the support bot example passes, and shows both failures", async () => {
  const project = await createProject([pinned("vitest")]);
  project.copy("examples/support-bot");
  const { code, output } = await project.exec("vitest", ["run"]);
  expect(output).toMatch(/Unsupported claim[^]*toBeFreeOfPII[^]*6 passed/);
  expect(output).not.toContain("4242 4242");
  expect(code).toBe(0);
});
