import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { beforeAll, expect, inject, test } from "vitest";
import { checkout, createProject, projectAt, usesOldest } from "../support/project.ts";

let project;
beforeAll(async () => {
  project = await createProject();
});

test("installs with no warning of its own, and depends on what faces untrusted input", () => {
  expect(project.installOutput).not.toMatch(/script|EBADENGINE|deprecated/i);
  const installed = Object.keys(JSON.parse(project.read("package-lock.json")).packages);
  const names = ["undici", "hono", "@hono/node-server", "csv-parse", "jsonc-parser"];
  expect(installed).toEqual(expect.arrayContaining(names.map((name) => `node_modules/${name}`)));
});

test("has the licence of each bundled library and linked crate, and of no tool", () => {
  const notices = project
    .read("node_modules/adjudge/pkg/THIRD-PARTY-NOTICES.txt")
    .split(/^-{80}$/m);
  const noticeOf = (name) =>
    notices.find((text) => `\n${text.trim().split("\n\n")[0]}`.includes(`\n${name} `));
  const libraries = ["preact", "uplot", "diff", "fflate", "@noble/hashes"];
  const crates = [
    "serde_json",
    "sha2",
    "wide",
    "safetensors",
    "wasm-bindgen",
    "distrs",
    "jsonschema",
    "calamine",
    "encoding_rs",
  ];
  for (const name of [...libraries, ...crates, "The Rust standard library,"]) {
    expect(noticeOf(name), name).toMatch(
      /permission|redistribution|licensed? under|Apache License/i,
    );
  }
  expect(["rolldown", "syn", "fastrand", "schemars"].filter(noticeOf)).toEqual([]);
});

test("plain `adjudge` loads no adapter, recorder or upload, and keys its state by version", async () => {
  project.write(
    "loaded.js",
    `import { registerHooks } from "node:module";
    const urls = [];
    registerHooks({ load: (url, context, next) => (urls.push(url), next(url, context)) });
    (await import("adjudge")).expect("a").toBeAbsoluteCloseTo("b");
    const keys = Object.getOwnPropertySymbols(globalThis).map(({ description }) => description);
    console.log(JSON.stringify([urls, keys.filter((key) => key.includes("adjudge"))]));`,
  );
  const [urls, keys] = JSON.parse((await project.run("node", ["loaded.js"])).stdout);
  const files = urls.filter((url) => url.startsWith("file:"));
  const code = files.map((url) => readFileSync(new URL(url), "utf8")).join();
  expect(code).toContain("js/assert/evaluate.ts");
  expect(code).not.toMatch(
    /#region js\/(record|evals|uploads|apps|runners\/(vitest|playwright))\//,
  );
  const { version } = JSON.parse(project.read("node_modules/adjudge/package.json"));
  expect(new Set(keys.map((key) => key.replace(/\.[a-z].*/, "")))).toEqual(
    new Set([`adjudge@${version}`]),
  );
});

test.each([
  ["a failed exact matcher", 'expect("kitten").toBeAbsoluteCloseTo("dog", { threshold: 1 })'],
  ["a failed awaited matcher", 'await expect("").toMatchTone("calm")'],
  ["a wrong option", 'await check("a").toMatchTone("calm", { treshold: 1 })'],
  ["a wrong configuration", "configure({ timeout: -1 })"],
  ["a wrong argument", 'editDistance("a", 1)'],
])("the stack of %s starts at the user's line", async (_, statement) => {
  const imports = 'import { check, configure, editDistance, expect } from "adjudge";';
  project.write(
    "stack.js",
    `${imports}\ntry { ${statement} } catch ({ stack }) { console.log(stack) }`,
  );
  const { stdout } = await project.run("node", ["stack.js"]);
  expect(/^ +at .*/m.exec(stdout)?.[0]).toMatch(/stack\.js:2:/);
});

test.runIf(usesOldest)("the released build takes at most 12 MB with its dependencies", () => {
  const files = readdirSync(join(project.folder, "node_modules/"), {
    recursive: true,
    withFileTypes: true,
  });
  const sizes = files
    .filter((file) => file.isFile())
    .map(({ parentPath, name }) => statSync(join(parentPath, name)).size);
  expect(sizes.reduce((sum, size) => sum + size)).toBeLessThan(12e6);
});

// It builds the last commit from nothing, which takes minutes.
test.runIf(usesOldest)("installs from a git URL", { timeout: 1_800_000 }, async () => {
  const fromGit = projectAt(join(inject("scratch"), "from-git"));
  fromGit.write("package.json", '{ "type": "module" }');
  const url = `git+${pathToFileURL(checkout)}`;
  const install = await fromGit.run("npm", ["install", "--prefer-offline", "--no-audit", url]);
  expect(install.code, install.output).toBe(0);
  const script = 'import { editDistance } from "adjudge"; console.log(editDistance("ab", "b"));';
  expect(await fromGit.run("node", ["--input-type=module", "-e", script])).toMatchObject({
    stdout: "1\n",
  });
});
