// Seeing what a judge was asked, and what it said.
import { mkdtempSync } from "node:fs";
import { join } from "node:path";
import { check } from "adjudge";
import { readRun } from "adjudge/run";
import { afterEach, expect, inject, test, vi } from "vitest";
import { Privacy } from "../../js/assert/privacy.ts";
import { down, judge, says, scores } from "../support/judge-server.ts";
import { runVitest, vitestProject } from "../support/vitest-project.ts";
import { captureWarnings } from "../support/warnings.ts";

const tone = (options, text = "Hello.") => check(text).toMatchTone("calm", options);
const NAMED = "Ask Marta Kowalczyk at marta@example.org.";
const asIfTheTestHadEnded = () => Privacy.releaseAll();

afterEach(() => vi.unstubAllEnvs());

test("ADJUDGE_DEBUG prints and keeps every try, unless `debug` is false", async () => {
  const printed = captureWarnings();
  const server = await judge(scores(1), down, says("Hmm."), scores(1));
  expect(await tone(server.options())).not.toHaveProperty("exchanges");
  vi.stubEnv("ADJUDGE_DEBUG", "1");
  const { exchanges } = await tone(server.options());
  expect(exchanges.map(({ reply }) => reply)).toEqual([
    expect.stringContaining("HTTP 503"),
    "Hmm.",
    '{"explanation":"Because.","score":1}',
  ]);
  const [system, user] = server.requests[3].body.messages;
  expect(exchanges[2]).toMatchObject({
    judge: "gpt-5.4-mini",
    prompt: `${system.content}\n\n${user.content}`,
  });
  expect(await tone(server.options({ debug: false }))).not.toHaveProperty("exchanges");
  expect(printed).toEqual([]);
  asIfTheTestHadEnded();
  expect(printed).toHaveLength(3);
  expect(printed[1]).toMatch(
    /^adjudge: toMatchTone asked gpt-5.4-mini[^]*Hello\.[^]*Reply\s+Hmm\./,
  );
});

test("a cached answer shows its prompt too", async () => {
  captureWarnings();
  const cache = mkdtempSync(join(inject("scratch"), "debug-"));
  const options = (await judge(scores(1))).options({ cache, debug: true });
  await tone(options);
  asIfTheTestHadEnded();
  expect((await tone(options)).exchanges).toMatchObject([
    { prompt: expect.stringContaining("Hello."), reply: expect.stringContaining("from the cache") },
  ]);
});

test.each([
  says({ findings: [{ quote: "Marta Kowalczyk", kind: "name" }], score: 0 }),
  says({ explanation: "Kowalczyk is a name.", score: 0 }),
  says("I see Marta Kowalczyk, and the key secret-key-12345."),
])("no key or personal data is shown whatever the judge says: %#", async (reply) => {
  const printed = captureWarnings();
  const options = (await judge(reply)).options({ debug: true, openaiApiKey: "secret-key-12345" });
  for (const output of [NAMED, "Ask Marta Kowalczyk."]) {
    const shown = await check(output).toBeFreeOfPII(options).then(JSON.stringify, String);
    asIfTheTestHadEnded();
    expect(shown + printed.join()).toContain("<output-");
    expect(shown + printed.join()).not.toMatch(/kowalczyk|example\.org|secret-key/i);
  }
});

test("the run record keeps the exchanges", async () => {
  const [server, project] = [await judge(scores(1)), await vitestProject()];
  project.write(
    "debug.test.js",
    `import { expect, test } from "adjudge/vitest";
     test("x", () => expect("Write to ana@example.org.").toMatchTone("calm"));`,
  );
  const env = { OPENAI_BASE_URL: server.url, ADJUDGE_DEBUG: "1" };
  await runVitest(project, ["debug", "--reporter=adjudge/vitest/reporter"], env);
  const [{ samples }] = readRun(join(project.folder, ".adjudge/runs")).cases;
  expect(samples[0].assertions[0].verdict.exchanges[0].prompt).toContain("Write to [EMAIL_1].");
});

test.each([
  [says("I would say\nabout six."), '"I would say about six."'],
  [says('{"score":90}'), '"{"score":90}"'],
  [says('{"explanation":"The ans', { finish: "length" }), '"{"explanation":"The ans"'],
  [says(""), '"{"choices":[{"message"'],
  [{ raw: "data: [DONE]" }, '"data: [DONE]"'],
  [{ raw: "<html><p>".repeat(500) }, '"<html><p><html>'],
  [says("这不是一个判断。".repeat(100)), '"这不是一个判断。'],
])("an unusable reply is quoted, briefly: %#", async (reply, quote) => {
  const error = await tone((await judge(reply)).options()).catch((thrown) => thrown);
  expect(error.message).toContain(`The reply began: ${quote}`);
  expect(error.message.length).toBeLessThan(600);
});
