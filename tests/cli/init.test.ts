import { mkdtempSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, inject, test } from "vitest";
import { adjudge } from "../support/cli.ts";
import { playwrightProject } from "../support/playwright-project.ts";
import { projectAt } from "../support/project.ts";
import { runtimesProject } from "../support/runtimes-project.ts";
import { vitestProject } from "../support/vitest-project.ts";

function contents({ folder, read }) {
  const entries = (path) => readdirSync(join(folder, path), { withFileTypes: true });
  const walk = (path) =>
    entries(path)
      .filter(({ name }) => name !== "node_modules")
      .flatMap((it) => (it.isDirectory() ? walk(join(path, it.name)) : join(path, it.name)));
  return Object.fromEntries(walk("").map((path) => [path, read(path)]));
}

/** Runs `init` twice, then each command that it printed. */
async function initAndFollow(project, files = {}) {
  for (const [name, text] of Object.entries(files)) project.write(name, text);
  const init = await project.exec("adjudge", ["init"]);
  expect(init.code, init.output).toBe(0);
  const before = contents(project);
  expect((await project.exec("adjudge", ["init"])).output).toContain("uses adjudge already");
  expect(contents(project)).toEqual(before);
  let output = "";
  for (const line of /Next, run:\n\n([^]*?)\n\n/.exec(init.stdout)[1].split("\n")) {
    const [command, ...args] = line.trim().split(" ");
    const step = await (command === "deno" ? project.deno(args) : project.run(command, args));
    expect(step.code, `${line}\n${step.output}`).toBe(0);
    output += step.output;
  }
  return { said: init.output, output };
}

test("in an empty project, init, the test run and the report work in a row", async () => {
  const project = projectAt(mkdtempSync(join(inject("scratch"), "empty-")));
  project.write("package.json", '{ "type": "commonjs" }');
  project.write(".npmrc", "prefer-offline=true\naudit=false\nfund=false\n");
  await project.run("npm", ["install", "-D", inject("tarball")]);
  const { said, output } = await initAndFollow(project);
  expect(said).toMatch(/^Downloading a test runner, with `npm install -D vitest@\d`/);
  expect(said).toMatch(/downloads the offline judge's models \(\d+ MB\)/);
  expect(output).toMatch(/Tests {2}1 passed[^]*toBeGroundedIn[^]*report\/index\.html/);

  const path = "tests/adjudge.test.js";
  project.write(path, project.read(path).replace("order within 30", "order within 60"));
  expect((await project.exec("vitest", ["run"])).output).toContain("Unsupported claim");
});

test("a Vite config with projects keeps Vitest's own reporter, and still compiles", async () => {
  const project = await vitestProject();
  const compilerOptions = { strict: true, noEmit: true, skipLibCheck: true, module: "nodenext" };
  const { output } = await initAndFollow(project, {
    "tsconfig.json": JSON.stringify({ compilerOptions }),
    "vite.config.ts": `import { defineConfig } from 'vitest/config'
      export default defineConfig({ test: { projects: [{ test: { include: ['src/**/*.eval.ts'] } }] } })`,
  });
  expect(output).toMatch(/Tests {2}1 passed[^]*report\/index\.html/);
  expect(project.read("src/adjudge.eval.ts")).toContain("adjudge/vitest");
  expect(await project.exec("tsc", [])).toMatchObject({ code: 0, output: "" });
});

test("a Playwright config keeps its reporter, and the test goes in its testDir", async () => {
  const project = await playwrightProject();
  const { output } = await initAndFollow(project, {
    "package.json": "{}",
    "playwright.config.js": `module.exports = { testDir: "./e2e", reporter: "junit" };`,
  });
  expect(output).toMatch(/<testsuite name="adjudge.spec.js"[^]*report\/index\.html/);
});

test.each([
  ["Jest", { "package.json": '{ "scripts": { "test": "jest" } }' }, /Tests: +1 passed/],
  ["Jest with ESM", { "package.json": '{ "type": "module", "jest": {} }' }, /Tests: +1 passed/],
  ["node:test", { "package.json": '{ "scripts": { "test": "node --test" } }' }, /pass 1/],
  [
    "Deno",
    { "package.json": '{ "dependencies": { "adjudge": "*" } }', "deno.json": "{}" },
    /1 passed/,
  ],
])("%s gets a test that it runs", async (_, files, passed) => {
  const { said, output } = await initAndFollow(await runtimesProject({ own: true }), files);
  expect(said).toContain("evals need Vitest");
  expect(output).toMatch(passed);
});

test("Vitest joins Jest, and each runs only its own test", async () => {
  const project = await runtimesProject({ own: true });
  project.write("package.json", '{ "scripts": { "test": "jest" } }');
  await project.exec("adjudge", ["init"]);
  const { output } = await project.exec("adjudge", ["init", "--runner", "vitest"]);
  expect(output).toContain("Wrote a first test, evals/adjudge.eval.js");
  expect((await project.exec("vitest", ["run"])).output).toContain("Test Files  1 passed (1)");
  expect((await project.exec("jest", [])).output).toContain("Test Suites: 1 passed, 1 total");
});

test("a config that is not UTF-8 stays as it is, and the lines to add are printed", async () => {
  const project = await vitestProject();
  project.write("vitest.config.js", Buffer.from("// café\nexport default {};", "latin1"));
  const { output } = await project.exec("adjudge", ["init"]);
  expect(output).toContain('test: { reporters: ["default", "adjudge/vitest/reporter"] },');
  expect(project.read("vitest.config.js")).not.toContain("reporter");
});

test.each([
  [[], "There is no package.json here"],
  [["--runner", "mocha"], "vitest"],
])("init %j outside a project is an error", async (args, words) => {
  const { code, stderr } = await adjudge(["init", ...args]);
  expect([code, stderr]).toEqual([2, expect.stringContaining(words)]);
});
