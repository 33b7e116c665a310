import { beforeAll, expect, inject, test } from "vitest";
import { runtimesProject } from "../support/runtimes-project.ts";

let project;
beforeAll(async () => {
  project = await runtimesProject();
});

test("publint finds nothing", async () => {
  const { code, output } = await project.exec("publint", ["run", "--strict", inject("tarball")]);
  expect(code, output).toBe(0);
});

test("the types are right for every entry as an ES module, and for `require` of the main one", async () => {
  for (const scope of [
    ["--profile", "esm-only"],
    ["--entrypoints", "."],
  ]) {
    const args = [inject("tarball"), "--no-definitely-typed", ...scope];
    const { code, output } = await project.exec("attw", args);
    expect(code, output).toBe(0);
  }
});
