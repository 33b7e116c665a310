// Approvals, handoffs and structured outputs, as the real frameworks give them.
import { check } from "adjudge";
import { afterAll, describe, expect, test } from "vitest";
import { z } from "zod";
import { FIRST, LAST, RESULT, startProvider } from "../sdks/index.mjs";
import { agentRuns, aiSdkRuns } from "../sdks/runs.mjs";
import { emailsIn, finalText } from "./support.ts";

const provider = await startProvider();
afterAll(provider.close);

const calls = async (value, call) =>
  (await check(value).toHaveToolCalls([call], { exact: true })).pass;

describe("OpenAI's Agents SDK", () => {
  const runs = agentRuns(provider.url);

  test.each([[{}], [{ stream: true }]])(
    "a call that waits for approval is a call, with %j",
    async (options) => {
      const result = await runs.waiting(options);
      expect(await calls(result, FIRST.call)).toBe(true);
      expect(await emailsIn(result)).toContain("bo@example.net");
    },
  );

  test("a call that was denied has failed", async () => {
    expect(await calls(await runs.denied(), { name: "weather", succeeded: false })).toBe(true);
  });

  test("a call that a handoff has filtered out was still made", async () => {
    const result = await runs.filtered();
    expect([await calls(result, "weather"), await finalText(result)]).toEqual([true, LAST.text]);
  });

  test("a tool's result may be the answer", async () => {
    expect(await finalText(await runs.endedByTool())).toBe(RESULT);
  });
});

describe.each([6, ""])("ai%s", async (version) => {
  const runs = await aiSdkRuns(provider.url, version);
  const succeeded = { name: "weather", succeeded: true };

  test.each(["generateText", "streamText"])("%s holds the call that it resumes", async (run) => {
    const result = await runs.resumed(run);
    expect([await calls(result, succeeded), await finalText(result)]).toEqual([true, LAST.text]);
  });

  test("a message that is streamed as snapshots is one message", async () => {
    expect(await calls(runs.snapshots(), { ...FIRST.call, succeeded: true })).toBe(true);
  });

  test("bytes in a tool's result are left out", async () => {
    expect(await calls(await runs.withBytes(), succeeded)).toBe(true);
  });

  const element = z.object({ id: z.number() });
  const [list, yes] = [z.array(element), z.enum(["yes"])];
  test.each([
    [
      "generateText",
      '{"elements":[{"id":1}]}',
      (ai) => ({ output: ai.Output.array({ element }) }),
      list,
    ],
    [
      "streamText",
      '{"elements":[{"id":1}]}',
      (ai) => ({ output: ai.Output.array({ element }) }),
      list,
    ],
    [
      "generateText",
      '{"result":"yes"}',
      (ai) => ({ output: ai.Output.choice({ options: ["yes"] }) }),
      yes,
    ],
    ["generateObject", '{"result":"yes"}', () => ({ output: "enum", enum: ["yes"] }), yes],
    ["streamObject", '{"elements":[{"id":1}]}', () => ({ output: "array", schema: element }), list],
  ])("%s of %s gives its parsed output", async (run, text, settingsOf, schema) => {
    let settings;
    const result = await runs.structured(run, text, (ai) => (settings = settingsOf(ai)));
    const fits = async (schema) => (await check(result).toMatchJsonSchema(schema)).pass;
    expect([await fits(schema), await fits({ type: "object" })]).toEqual([true, false]);
    if (typeof settings.output === "object") expect(await fits(settings.output)).toBe(true);
  });
});
