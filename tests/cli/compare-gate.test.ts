import { readFileSync } from "node:fs";
import { join } from "node:path";
import { marked } from "marked";
import { beforeAll, expect, test } from "vitest";
import { adjudge } from "../support/cli.ts";
import { says, startJudge } from "../support/judge-server.ts";
import { projectAt, run } from "../support/project.ts";
import { vitestProject } from "../support/vitest-project.ts";

const CARD = "4242 4242 4242 4242";
const RUDE = "Get lost, @zed.\n\n# `<b>` ``` [a](http://b.test)";

const SUITE = `
import { asEvaluator, expect, logFeedback, test } from "adjudge/vitest";
const is = (name) => process.env.RUN === name;
const rows = (from, to) => Array.from({ length: to - from }, (_, at) => ({
  at: from + at,
  input: "Please answer this customer's question about order " + (from + at),
}));
let tries = 0;
const exact = ({ output }) => output !== "Wrong.";
const evaluators = [exact, asEvaluator.named("privacy").toBeFreeOfPII()];

// The later half has always failed, and rows paired by order would shift into it.
test.each([...(is("longer") ? rows(40, 45) : []), ...rows(0, 30)])("$input", async ({ at }) => {
  logFeedback({ key: "latency", score: 900 });
  await expect((is("leaky") && at < 5) || (is("retried") && tries++ === 0) ? "Your card is ${CARD}." : "It has shipped.").toBeFreeOfPII();
  await expect(is("rude") && at === 0 ? ${JSON.stringify(RUDE)} : "Glad to help.").toMatchTone("kind");
  expect(at >= 5 && at < 30 && at % 2).toBeFalsy();
});
test("eval", { input: "Where?", evaluators }, () =>
  is("scored") ? "Your card is ${CARD}." : is("rude") ? "Wrong." : "Here.");`;

let project;
const folder = (name) => join(project.folder, name);
const compare = (head, ...flags) => adjudge(["compare", folder("base"), folder(head), ...flags]);

beforeAll(async () => {
  project = await vitestProject();
  project.write("bot.test.js", SUITE);
  project.write(
    "vitest.config.js",
    `const reporter = ["adjudge/vitest/reporter", { runsDir: process.env.RUN }];
    export default { test: { reporters: [reporter], pool: "threads", retry: Number(process.env.RUN === "retried") } };`,
  );
  const judge = await startJudge(({ prompt }) =>
    says({ reasoning: "Because.", findings: [], score: prompt.includes("Get lost") ? 0.1 : 0.9 }),
  );
  for (const RUN of ["base", "longer", "leaky", "scored", "rude", "retried"]) {
    await project.exec("vitest", ["run"], { RUN, OPENAI_BASE_URL: `${judge.url}/v1` });
  }
  judge.close();
});

test("five new rows on top, with titles cut alike, are no regression", async () => {
  const { code, stdout } = await compare("longer", "--fail-on=any");
  expect(stdout).toMatch(/^adjudge: No regression .* 31 paired cases\. 0 tests newly fail\.\n/);
  expect(stdout).toMatch(/New in the head run \(5\)\n.*input .* about order 40\)/);
  expect(stdout).not.toMatch(/Newly/);
  expect(code).toBe(0);
});

test("five new card leaks in thirty cases are a regression", async () => {
  const { code, stdout } = await compare("leaky");
  expect(stdout).toMatch(
    /^adjudge: Regression: a safety check newly fails in 5 tests, .*\. 5 tests newly fail\.\n/,
  );
  expect(stdout).toMatch(/toBeFreeOfPII .* REGRESSION, 5 new failures/);
  expect(stdout).toMatch(/Output: It has shipped\.[^]*Output: Your card is \[\w+_1\]\./);
  expect(stdout).not.toContain(CARD);
  expect(code).toBe(1);
  expect((await compare("leaky", "--ignore=toBeFreeOfPII")).code).toBe(0);
});

test("so is a leak in an attempt that a retry replaced", async () => {
  const { code, stdout } = await compare("retried");
  expect(stdout).toMatch(
    /^adjudge: Regression: a safety check newly fails in 1 test, .*\. 0 tests newly/,
  );
  expect(code).toBe(1);
});

test("so is a leak that a renamed evaluator finds in a test that passes", async () => {
  const { code, stdout } = await compare("scored");
  expect(stdout).toMatch(/^adjudge: Regression: a safety check .* 1 test, .* 0 tests newly fail/);
  expect(code).toBe(1);
});

test.each([
  [[], 0],
  [["--fail-on=toBeFreeOfPII"], 0],
  [["--fail-on=toMatchTone"], 1],
  [["--fail-on=exact"], 1],
  [["--fail-on=any"], 1],
])(
  "one other failure is counted in the heading, and with %j exits with %i",
  async (flags, exit) => {
    const { code, stdout } = await compare("rude", ...flags);
    expect(stdout).toMatch(/^adjudge: .*\. 1 test newly fails\.\n/);
    expect(code).toBe(exit);
  },
);

test.each([
  [["--fail-on=exakt"], /Did you mean "exact"/],
  [["--fail-on=latency"], /neither pass nor fail/],
  [["--fail-on=exact", "--ignore=exact"], /also given to --ignore/],
])("%j, which could never fail, is an error", async (flags, problem) => {
  const result = await compare("rude", ...flags);
  expect(result).toEqual({ code: 2, stdout: "", stderr: expect.stringMatching(problem) });
});

test("the worst cases show both outputs and the judge's reason, as data and as text", async () => {
  const { worst } = JSON.parse((await compare("rude", "--fail-on=any", "--format=json")).stdout);
  expect(worst).toMatchObject([
    {
      key: "toMatchTone",
      input: expect.stringContaining("order 0"),
      base: { failed: false, score: 0.9, output: "Glad to help." },
      head: { failed: true, score: 0.1, output: RUDE, reason: expect.any(String) },
    },
    { key: "exact", base: { output: "Here." }, head: { output: "Wrong." } },
  ]);
  const html = marked.parse((await compare("rude", "--format=markdown")).stdout);
  expect(html).toContain("Output: <code>Glad to help.</code>");
  expect(html).toContain("Output: <code>Get lost, @zed.  # `&lt;b&gt;` ``` [a](http://b.test)<");
  expect(html).toContain(`Reason: <code>${worst[0].head.reason}</code>`);
  expect(html.replace(/<code>[^<]*<\/code>/g, "")).not.toMatch(/@zed|<h1|<a |<b>/);
});

const inPosixShell = test.skipIf(process.platform === "win32");

inPosixShell(
  "the documented job fails on a failing test, and still comments and reports",
  async () => {
    const doc = readFileSync(join(import.meta.dirname, "../../docs/guides/ci.md"), "utf8");
    const [, job] = /```yaml\n([^]*?)```/.exec(doc);
    expect(job).not.toContain("|| true");
    const steps = job.split(/^ {6}- /m).filter((step) => step.startsWith("run:"));
    const root = projectAt(folder("job"));
    for (const side of ["base", "head"]) {
      root.write(
        `${side}/vitest.config.js`,
        `export default { test: { reporters: ["adjudge/vitest/reporter"], pool: "threads", retry: Number(process.env.RUN === "retried") } };`,
      );
      root.write(
        `${side}/a.test.js`,
        `import { expect, test } from "vitest";
      test("new", () => expect("${side}").toBe("base"));
      test("old", () => expect(1).toBe(2));`,
      );
    }
    const env = { GITHUB_STEP_SUMMARY: join(root.folder, "summary.md"), PR: "7" };
    const gh = 'gh() { cp "$5" "../posted-$3.md"; }';
    let failed = false;
    for (const step of steps) {
      if (failed && !step.includes("!cancelled()")) continue;
      const cwd = join(root.folder, /working-directory: (\w+)/.exec(step)[1]);
      const script = /run: \|?([^]*?)working-directory/.exec(step)[1].replace("npm ci && ", "");
      const { code } = await run("sh", ["-ec", `${gh}\n${script}`], { cwd, env });
      failed ||= code !== 0 && !step.includes("continue-on-error: true");
    }
    expect(failed).toBe(true);
    expect(root.read("summary.md")).toMatch(/^### .* 1 test newly fails\./);
    expect(root.read("posted-7.md")).toBe(root.read("summary.md"));
    expect(root.read("report.html")).toMatch(/^<!doctype html>/i);
  },
);
