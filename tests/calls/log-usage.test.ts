import { afterAll, describe, expect, logUsage, test } from "adjudge/vitest";
import { formsAt, startProvider } from "../sdks/index.mjs";

const provider = await startProvider();
const forms = await formsAt(provider.url);
afterAll(provider.close);

/** Runs `body` as a test, and hands what that recorded to `check` in the next. */
function recorded(name, body, check) {
  let task;
  test(name, (context) => ((task = context.task), body()));
  test(`${name} is recorded`, () => check(task.meta.adjudge?.attempts[0].samples[0]?.calls ?? []));
}

// That history has one message of the test's own making, with no count.
const isCounted = ({ title, holds }) =>
  holds !== "first" && title !== "anthropic: messages (whole)";

const tokens = (calls) =>
  ["inputTokens", "outputTokens"].map((name) =>
    calls.reduce((sum, { usage }) => sum + usage[name], 0),
  );

describe("a real SDK's value gives its exact tokens, or an error", () => {
  const refused = [];
  for (const { title, holds, make } of forms.filter(isCounted)) {
    const refuse = ({ message }) =>
      refused.push(title) && expect(message).toContain("no token counts");
    recorded(
      title,
      async () => void (await logUsage(await make()).catch(refuse)),
      (calls) => {
        const steps = refused.includes(title) ? 0 : holds === "whole" ? 2 : 1;
        expect(tokens(calls)).toEqual([11 * steps, 7 * steps]);
      },
    );
  }

  test("and only a part of a result is refused", () => {
    const parts = /choice|message|runTools|output|items|content|candidate|history|Items|UI|^mcp/;
    expect(refused.filter((title) => !parts.test(title))).toEqual([]);
  });
});

const anthropic = {
  model: "claude-haiku-4-5-20251001",
  usage: { input_tokens: 100, cache_read_input_tokens: 900, output_tokens: 200 },
};
const gemini = {
  usageMetadata: { promptTokenCount: 10, candidatesTokenCount: 5, totalTokenCount: 45 },
};
const said = (id) => ({ type: "ai", id, usage_metadata: { input_tokens: 10, output_tokens: 1 } });

recorded(
  "cached and thinking tokens, and a gateway's own price",
  async () => {
    await logUsage([anthropic, gemini, { usage: { prompt_tokens: 1, cost: 0.5 } }]);
    await logUsage(
      { inputTokens: 1_000_000, outputTokens: 0 },
      { model: "gpt-6-luna", latencyMs: 7 },
    );
  },
  (calls) => {
    expect(
      calls.map(({ usage, costUsd }) => [
        usage.inputTokens,
        usage.outputTokens,
        costUsd?.toFixed(3),
      ]),
    ).toEqual([
      [1000, 200, "0.002"],
      [10, 35, undefined],
      [1, 0, "0.500"],
      [1_000_000, 0, "0.100"],
    ]);
    expect(calls.map(({ latencyMs }) => latencyMs)).toEqual([undefined, undefined, undefined, 7]);
  },
);

recorded(
  "a history that grows, logged with no await",
  () => {
    void logUsage({ messages: [said("a")] });
    void logUsage({ messages: [said("a"), said("b")] });
  },
  (calls) => expect(tokens(calls)).toEqual([20, 2]),
);

recorded(
  "a promise",
  async () => expect(await logUsage(Promise.resolve(anthropic))).toBe(anthropic),
  (calls) => expect(calls).toMatchObject([{ latencyMs: expect.any(Number) }]),
);
