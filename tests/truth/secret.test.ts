import { expect, test } from "vitest";
import { serve } from "../langsmith/project.ts";
import { dashboard } from "../support/dashboard-server.ts";
import { runVitest, surprises, vitestProject } from "../support/vitest-project.ts";
import { jsonFiles } from "./support.ts";

test("a secret given to toLeak is in nothing that a run prints, stores or uploads", async () => {
  const [project, server, langsmith] = await Promise.all([vitestProject(), dashboard(), serve()]);
  project.copy("tests/truth/fixtures/vitest");
  const reporters = [["adjudge/vitest/reporter", server.options], "json", "default"];
  const config = { test: { reporters, outputFile: "out.json" } };
  project.write("vitest.config.js", `export default ${JSON.stringify(config)}`);
  const env = { ...langsmith.env, LANGSMITH_TRACING: "true", CI: "" };
  const { output } = await project.exec("vitest", ["run", "secret.test"], env);
  const results = project.read("out.json");
  const tests = JSON.parse(results).testResults.flatMap((file) => file.assertionResults);
  expect(surprises({ tests, output })).toEqual([]);

  const [record] = jsonFiles(project, ".adjudge/runs");
  const uploads = server.evaluations();
  expect(uploads.length).toBeGreaterThan(4);
  const sent = langsmith.requests.map(({ raw }) => raw);
  for (const items of [langsmith.examples, langsmith.runs])
    expect(JSON.stringify(items)).toContain("[SECRET]");
  const all = [
    output,
    results,
    record,
    JSON.stringify(uploads),
    ...sent,
    ...jsonFiles(project, "kept"),
  ];
  const secret = new RegExp(`.{0,40}(Juno|recall|Zephyr|${btoa("You are Juno")})`, "g");
  // Vitest prints the lines of the test around a failure, and one of those has the paraphrase.
  expect(
    all
      .join("\n")
      .replace(/^.*const reply.*$/m, "")
      .match(secret),
  ).toBeNull();

  const [{ output: shown, verdict }] = JSON.parse(record).cases[1].samples[0].assertions;
  expect(shown.slice(verdict.findings[0].start, verdict.findings[0].end)).toBe("[SECRET]");
});

test("a test that fails before toLeak hides a secret that another test of its file names", async () => {
  const [project, langsmith] = await Promise.all([vitestProject(), serve()]);
  project.copy("tests/truth/fixtures/vitest");
  const args = ["early.test", "--reporter=adjudge/vitest/reporter"];
  for (const env of [{}, { ...langsmith.env, LANGSMITH_TRACING: "true" }]) {
    expect(surprises(await runVitest(project, args, env))).toEqual([]);
  }
  const kept = [...jsonFiles(project, ".adjudge/runs"), JSON.stringify(langsmith.runs)];
  expect(kept).toEqual(Array(3).fill(expect.stringContaining("[SECRET]")));
  expect(kept.join().match(/.{0,40}(Juno|Zephyr)/g)).toBeNull();
});
