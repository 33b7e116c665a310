// The share of claims that hold, from the verdict to the gates, the summary and compare.
import { mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { check } from "adjudge";
import { expect, onTestFinished, test, vi } from "vitest";
import { down, judge, says } from "../support/judge-server.ts";
import { vitestProject } from "../support/vitest-project.ts";

const POLICY = "Shipping costs $5. Returns take 30 days. The shop opens at 9 am. Gifts cost $2.";
const ONE_BAD = POLICY.replace("$5", "$7");

function literally({ prompt }) {
  if (prompt.includes("outage")) return down;
  const sentences = [...prompt.matchAll(/<sentence-\d+-\w+>\n(.*)/g)];
  const claims = sentences.map(([, sentence], at) => {
    return { id: at + 1, evidence: [sentence], isClaim: sentence !== "Hi!", score: 1 };
  });
  return says({ claims });
}

test("both judges give it, for grounding and for coverage", async () => {
  for (const options of [{}, (await judge(literally)).options()]) {
    expect((await check(ONE_BAD).toBeGroundedIn(POLICY, options)).share).toBe(0.75);
    const facts = ["Shipping costs $5.", "Gifts cost $2."];
    expect((await check(ONE_BAD).toCoverFacts(facts, options)).share).toBe(0.5);
    expect(await check("Hi!").toBeGroundedIn(POLICY, options)).not.toHaveProperty("share");
  }
});

test("it counts the claims of every turn, and is replayed", async () => {
  vi.stubEnv("CI", "");
  const recordings = mkdtempSync(join(tmpdir(), "share-"));
  onTestFinished(() => (vi.unstubAllEnvs(), rmSync(recordings, { recursive: true })));
  const chat = [ONE_BAD, "Hi!", POLICY].flatMap((content) => [
    { role: "user", content: "And?" },
    { role: "assistant", content },
  ]);
  const options = { ...(await judge(literally)).options({ recordings }), turns: "each" };
  for (const cached of [false, true])
    expect(await check(chat).toBeGroundedIn(POLICY, options)).toMatchObject({
      share: 7 / 8,
      cached,
    });
});

test("it is a key of its own in gates, the summary and compare", async () => {
  const project = await vitestProject();
  const config = { test: { reporters: ["default", "adjudge/vitest/reporter"] } };
  project.write("vitest.config.js", `export default ${JSON.stringify(config)};`);
  project.write(
    "share.test.js",
    `import { check, describe, test } from "adjudge/vitest";
    describe("bot", { minScores: { "toBeGroundedIn.share": 0.7 } }, () => {
      for (let row = 0; row < 8; row++)
        test("row " + row, () => check(process.env.REPLY).toBeGroundedIn(${JSON.stringify(POLICY)}));
    });`,
  );
  const { url } = await judge(literally);
  const run = (REPLY) => project.exec("vitest", ["run"], { OPENAI_BASE_URL: `${url}/v1`, REPLY });

  const base = await run(ONE_BAD);
  expect(base.output).toMatch(/toBeGroundedIn\.share +0\.750 +8/);
  expect(base.code, base.output).toBe(0);
  const head = await run(ONE_BAD.replace("30", "60"));
  expect(head.output).toContain("the mean of `toBeGroundedIn.share` is 0.50");
  expect(head.code).toBe(1);

  const records = readdirSync(join(project.folder, ".adjudge/runs"))
    .filter((name) => name.endsWith(".json"))
    .sort()
    .map((name) => `.adjudge/runs/${name}`);
  const compare = (...flags) => project.exec("adjudge", ["compare", ...records, ...flags]);
  expect((await compare()).output).toMatch(/toBeGroundedIn\.share.*0\.75.*0\.50.*REGRESSION/);
  expect((await compare("--fail-on", "toBeGroundedIn.share")).output).toContain("Name its matcher");

  const { code, output } = await run("There is an outage.");
  expect(output).toContain("`toBeGroundedIn.share` is inconclusive");
  expect(output).toContain("8 checks inconclusive");
  expect(code, output).toBe(0);
});
