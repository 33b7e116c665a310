import { existsSync, mkdtempSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, inject, onTestFinished, test } from "vitest";
import { modelsFolder, serveFiles } from "../support/file-server.ts";
import { runtimesProject } from "../support/runtimes-project.ts";
import { startScriptJudge } from "../support/script-judge.ts";

let project, judge;
beforeAll(async () => {
  project = await runtimesProject();
  project.copy("tests/runtimes/fixtures/deno", "deno");
  judge = await startScriptJudge();
});
afterAll(() => judge?.close());

const HOSTED = ["--allow-env", "--allow-net=127.0.0.1"];

/** With this variable set, Deno logs every permission that it had to check. */
function audit() {
  const name = `audit-${crypto.randomUUID()}.jsonl`;
  project.write(name, "");
  return { env: { DENO_AUDIT_PERMISSIONS: name }, entries: () => project.read(name) };
}

async function ask(flags, matcher, { config = {}, env = {} } = {}) {
  const args = ["run", ...flags, "deno/ask.js", matcher, JSON.stringify(config)];
  return (await project.deno(args, env)).stdout.trim();
}

test("the example passes, and its types check", async () => {
  project.copy("examples/deno", "deno/example");
  const { code, output } = await project.deno(["test", "-E", "-R", "deno/example"]);
  expect(output).toContain("2 passed");
  expect(code).toBe(0);
});

test("the edit matchers use no permission, passing or failing", async () => {
  const { env, entries } = audit();
  const { output } = await project.deno(["test", "--no-check", "deno/edit.test.ts"], env);
  expect(output).toMatch(/toBeRelativeCloseTo\(expected\)[^]*1 passed \| 1 failed/);
  expect(entries()).toBe("");
});

test("a hosted judge tries no file that it may not use", async () => {
  const { env, entries } = audit();
  expect(await ask(HOSTED, "toSemanticMatch", { env: { ...env, ...judge.env } })).toBe("pass");
  expect(entries()).toContain('"net"');
  expect(entries()).not.toMatch(/"(read|write|sys)"/);
});

test("a judge that is set in the configuration needs only the network", async () => {
  expect(await ask([HOSTED[1]], "toSemanticMatch", judge.options())).toBe("pass");
});

/** Other test files share this project, and so its cache of verdicts. */
const AFRESH = { cache: false };

test.for([
  ["a key might be hidden", ["-R"], "toSemanticMatch", {}, "--allow-env=OPENAI_API_KEY,"],
  [
    "one variable is denied",
    ["-R", "-E", "--deny-env=ANTHROPIC_API_KEY"],
    "toMatchTone",
    {},
    "--allow-env",
  ],
  [
    "no key would be inconclusive",
    [],
    "toMatchTone",
    { withoutKey: "inconclusive" },
    "--allow-env",
  ],
  ["a base URL might be hidden", [], "toMatchTone", { openaiApiKey: "k-1" }, "OPENAI_BASE_URL"],
  ["the models' place is hidden", ["-R"], "toBeSemanticCloseTo", AFRESH, "--allow-env=ADJUDGE_"],
  ["the models may not be read", ["-E"], "toBeSemanticCloseTo", AFRESH, "--allow-read="],
])("names the flag when %s", async ([, flags, matcher, config, flag]) => {
  const printed = await ask(flags, matcher, { config });
  expect(printed).toMatch(/^missing_permission: /);
  expect(printed).toContain(flag);
});

test("a withheld network is an error, not an outage", async () => {
  const printed = await ask(["-E"], "toSemanticMatch", { env: judge.env });
  expect(printed).toMatch(/^missing_permission: /);
  expect(printed).toContain(`--allow-net=${new URL(judge.url).host}`);
});

test("a download names its flags, then works", async () => {
  const hub = await serveFiles(modelsFolder, (path) => path.replace("/resolve/main", ""));
  onTestFinished(hub.close);
  const cache = mkdtempSync(join(inject("scratch"), "cache-"));
  const env = { HF_ENDPOINT: hub.url, ADJUDGE_CACHE_DIR: cache };
  const options = { env, config: AFRESH };
  const run = (...flags) => ask(["-E", "-R", ...flags], "toBeSemanticCloseTo", options);
  expect(await run()).toContain(`--allow-write=${cache}`);
  expect(await run("-W")).toContain("--allow-net=127.0.0.1:");
  expect(await run("-W", HOSTED[1])).toBe("pass");
});

test("a forgotten await fails its own test", async () => {
  const { output } = await project.deno(
    ["test", "--no-check", ...HOSTED, "deno/forgotten.test.js"],
    judge.env,
  );
  expect([...output.matchAll(/^(.+) \.\.\. FAILED/gm)].map(([, name]) => name)).toEqual([
    "forgets a failure",
    "forgets at the end",
  ]);
  expect(output).toMatch(/toMatchTone\(tone\)[^]*3 passed \| 2 failed/);
});

test("a forgotten await fails the run where no hook could be added", async () => {
  const { code, output } = await project.deno(
    ["test", "--no-check", ...HOSTED, "deno/late.test.js"],
    judge.env,
  );
  expect(output).toContain("toMatchTone");
  expect(code).toBe(1);
});

test("recordings name their flags, then work", async () => {
  const recordings = join(project.folder, "deno/recordings");
  const options = { config: { recordings }, env: { ...judge.env, CI: "" } };
  expect(await ask(HOSTED, "toSemanticMatch", options)).toMatch(/--allow-(read|write)/);
  expect(await ask([...HOSTED, "-R", "-W"], "toSemanticMatch", options)).toBe("pass");
  expect(existsSync(recordings)).toBe(true);
});
