// What particular providers, gateways and SDKs need.
import { check, expect as assert } from "adjudge";
import OpenAI from "openai";
import { afterEach, describe, expect, test, vi } from "vitest";
import { evaluate } from "../../js/assert/evaluate.ts";
import * as matchers from "../../js/assert/matchers/index.ts";
import { scriptedModel } from "../support/ai-model.ts";
import { adjudge } from "../support/cli.ts";
import { down, gemini429, hangs, judge, rejects, says, scores } from "../support/judge-server.ts";
import { captureWarnings } from "../support/warnings.ts";

const tone = (options, text = "Hello.") => check(text).toMatchTone("calm", options);
const anthropic = (server, config) => ({ config: { anthropicBaseUrl: server.url, ...config } });
const bodies = ({ requests }) => requests.map(({ body }) => body);
const outOfTokens = says("", { finish: "length" });

afterEach(() => vi.unstubAllEnvs());

describe("the prompt", () => {
  test("asks for an explanation, never for reasoning, and for no stream", async () => {
    const claims = [{ id: 1, evidence: [], explanation: "Absent.", isClaim: true, score: 0 }];
    const server = await judge(says({ explanation: "Fine.", score: 1, winner: "tie", claims }));
    const subject = check("It is free.");
    for (const options of [server.options(), anthropic(server)]) {
      expect((await subject.toMatchTone("calm", options)).reasoning).toBe("Fine.");
      expect((await subject.toBeGroundedIn("It is red.", options)).reasoning).toBe("Absent.");
      await subject.toBeFreeOfPII(options);
      await subject.toBePreferredOver("No.", "is kind", options);
    }
    for (const { messages, system, response_format, output_config, stream } of bodies(server)) {
      expect(JSON.stringify([messages, system, response_format, output_config])).not.toMatch(
        /reasoning/i,
      );
      expect(stream).toBe(false);
    }
  });

  test("that Anthropic refuses by its policy is not sent again, and the details are shown", async () => {
    const stop_details = { type: "refusal", category: "reasoning_extraction", explanation: "No." };
    const server = await judge({ body: { content: [], stop_reason: "refusal", stop_details } });
    await expect(tone(anthropic(server))).rejects.toMatchObject({
      code: "refused",
      message: expect.stringContaining("reasoning_extraction: No."),
    });
    expect(server.requests).toHaveLength(1);
  });
});

describe("thinking", () => {
  const needs = (tokens, most = Infinity) =>
    judge(({ body }) => {
      if (body.max_tokens > most) return rejects(400, { message: `max_tokens is over ${most}` });
      return body.max_tokens < tokens ? outOfTokens : scores(1);
    });

  test.each([
    ["gemini-3-flash", [5000], [8192, 8192]],
    ["unheard-of", [5000], [2048, 16_384, 16_384]],
    ["deepseek-chat", [20_000], [8192, 32_768, 32_768]],
    ["unheard-of", [5000, 8192], [2048, 16_384, 8192, 8192]],
    ["qwen3:4b", [100, 4096], [8192, 2048, 2048]],
  ])(
    "%s, needing %j, is given %j tokens in two assertions",
    async (primaryModel, range, limits) => {
      const server = await needs(...range);
      const options = server.options({ primaryModel });
      expect([(await tone(options)).score, (await tone(options)).score]).toEqual([1, 1]);
      expect(bodies(server).map((body) => body.max_tokens)).toEqual(limits);
    },
  );

  test("maxOutputTokens is exact, and the error names it", async () => {
    const server = await needs(5000);
    const options = server.options({ primaryModel: "local", maxOutputTokens: 300 });
    await expect(tone(options)).rejects.toThrow("raise `maxOutputTokens`");
    expect(bodies(server).map((body) => body.max_tokens)).toEqual([300, 300]);
  });

  test("reasoningEffort reaches each protocol, and is never dropped", async () => {
    const server = await judge(scores(1), scores(1), rejects(400, { message: "reasoning_effort" }));
    const config = { reasoningEffort: "high" };
    await tone(server.options(config));
    await tone(anthropic(server, config));
    const [first, second] = bodies(server);
    expect([first.reasoning_effort, first.temperature]).toEqual(["high", undefined]);
    expect([second.output_config.effort, second.thinking]).toEqual(["high", undefined]);
    await expect(tone(server.options(config))).rejects.toMatchObject({ code: "request_rejected" });
    const model = scriptedModel([{ type: "text", text: '{"score":1}' }]);
    const headers = { "x-team": "a" };
    await tone({ config: { ...config, judge: model, cache: false, maxOutputTokens: 99, headers } });
    expect(model.doGenerateCalls).toMatchObject([
      { reasoning: "high", maxOutputTokens: 99, headers },
    ]);
  });

  test("a model that must think keeps structured output", async () => {
    const message = 'Use "thinking.type.adaptive" and "output_config.effort", not "disabled".';
    const server = await judge(({ body }) =>
      body.thinking ? rejects(400, { message }) : scores(1),
    );
    await tone(anthropic(server, { fallbackModel: "claude-opus-5-5" }));
    expect(bodies(server)[1]).toMatchObject({
      max_tokens: 8192,
      output_config: { format: { type: "json_schema" } },
    });
  });

  test.each([
    [{ total_tokens: 620 }, 520],
    [{ completion_tokens_details: { reasoning_tokens: 500 } }, 520],
    [{ total_tokens: 135, completion_tokens_details: { reasoning_tokens: 15 } }, 35],
    [{ total_tokens: 120, completion_tokens_details: { reasoning_tokens: 15 } }, 20],
  ])("is paid for once when usage has %j", async (more, outputTokens) => {
    const usage = { prompt_tokens: 100, completion_tokens: 20, ...more };
    const server = await judge({
      body: { usage, choices: [{ message: { content: '{"score":1}' } }] },
    });
    const verdict = await tone(server.options());
    expect(verdict.usage).toEqual({ inputTokens: 100, outputTokens });
    expect(verdict.costUsd).toBeCloseTo((100 * 0.75 + outputTokens * 4.5) / 1e6, 12);
  });
});

// Only the host sees a request's timeout, and no test should wait for one.
test.each([
  [{}, "toMatchTone", 10_000],
  [{ openaiApiKey: "", anthropicApiKey: "key" }, "toMatchTone", 10_000],
  [{}, "toBeGroundedIn", 16_000],
  [{ openaiBaseUrl: "http://127.0.0.1/v1" }, "toMatchTone", 120_000],
  [{ judge: () => "" }, "toMatchTone", 120_000],
  [{ primaryModel: "gpt-6-luna" }, "toMatchTone", 120_000],
  [{ reasoningEffort: "low" }, "toMatchTone", 120_000],
  [{ timeout: 1234, reasoningEffort: "low" }, "toBeGroundedIn", 1234],
])("with %j, the timeout of %s is %i ms", async (config, name, expected) => {
  const fetch = vi.fn(async () => ({ response: { status: 401, headers: [], body: "" } }));
  const args = ["calm", { config: { openaiApiKey: "key", cache: false, ...config } }];
  const call = {
    name,
    matcher: matchers[name],
    received: "It is red. It is big. It is new.",
    args,
    negated: false,
  };
  const asked = evaluate(call, { adaptHost: (host) => ({ ...host, fetch }) }, () => {});
  await expect(asked).rejects.toMatchObject({ code: "bad_key" });
  expect(fetch.mock.calls[0][0].timeoutMs).toBe(expected);
});

test("Gemini's wait is read from the body", async () => {
  const server = await judge(gemini429("Quota exceeded, limit: 10."), scores(1));
  expect(await tone(server.options())).toMatchObject({ score: 1, backoffMs: 700 });
});

test("Groq's failed generation is asked for again, and quoted", async () => {
  const failed = rejects(400, {
    code: "json_validate_failed",
    failed_generation: "Sure! spend_limit",
  });
  const server = await judge(failed, scores(1), failed);
  expect((await tone(server.options())).score).toBe(1);
  await expect(tone(server.options())).rejects.toThrow('began: "Sure! spend_limit"');
  for (const body of bodies(server)) expect(body.response_format.type).toBe("json_schema");
});

describe("Ollama's context of 4,096 tokens", () => {
  const rows = (count) => JSON.stringify(Array(count).fill({ id: 12_345_678 }));

  test("cuts a longer prompt to 2,050, which is an error", async () => {
    const server = await judge(scores(1, { tokens: 2050 }));
    await expect(tone(server.options(), rows(600))).rejects.toMatchObject({
      code: "prompt_truncated",
    });
  });

  test.each([2048, 2050, 4096])("is not blamed for a whole prompt of %i tokens", async (tokens) => {
    const dense = await judge(scores(1, { tokens }), scores(0, { tokens: tokens + 6 }));
    expect((await tone(dense.options(), rows(600))).score).toBe(1);
    const prose = "Refunds are paid to the original card. ".repeat((tokens - 300) / 8.5);
    const plain = await judge(scores(1, { tokens }), scores(0, { tokens: tokens + 6 }));
    expect((await tone(plain.options(), prose)).score).toBe(1);
    expect(plain.requests).toHaveLength(tokens === 2050 ? 2 : 1);
  });
});

test.each([
  ["anthropic", "key-1", { "x-api-key": "key-1" }],
  ["anthropic", "eyJh.eyJi.c", { authorization: "Bearer eyJh.eyJi.c" }],
  ["openai", "key-1", { "api-key": "key-1" }],
  ["openai", "eyJh.eyJi.c", { authorization: "Bearer eyJh.eyJi.c" }],
])("on Azure, %s sends %s as %j", async (protocol, key, expected) => {
  const fetch = vi.fn(async () => new Response("", { status: 401 }));
  const url = `https://example.services.ai.azure.com:443/${protocol}`;
  const config = { [`${protocol}BaseUrl`]: url, [`${protocol}ApiKey`]: key, fetch };
  await expect(tone({ config })).rejects.toMatchObject({ code: "bad_key" });
  const sent = Object.entries(fetch.mock.calls[0][1].headers);
  expect(Object.fromEntries(sent.filter(([, value]) => value.includes(key)))).toEqual(expected);
});

test("headers replace ours, stay with the first judge's origin, and are redacted", async () => {
  const secret = "gateway-pass-phrase";
  const first = await judge({ ...down, raw: `Saw ${secret}` });
  const second = await judge(scores(0));
  const headers = { Authorization: `Basic ${secret}`, "X-Team": "search" };
  const options = first.options({ headers, openaiApiKey: "key", anthropicBaseUrl: second.url });
  const error = await assert("Hello.")
    .toMatchTone("calm", options)
    .catch((thrown) => thrown);
  expect(first.requests[0].headers).toMatchObject({
    authorization: `Basic ${secret}`,
    "x-team": "search",
  });
  expect(JSON.stringify(second.requests[0].headers)).not.toMatch(/Basic|search/);
  expect(error.message).toContain("Saw [API_KEY_1]");
});

describe("a judge function that calls the OpenAI SDK", () => {
  function through(server, timeout) {
    const client = new OpenAI({ baseURL: server.url, apiKey: "key", maxRetries: 0, timeout });
    const ask = async (content) => {
      const messages = [{ role: "user", content }];
      return (await client.chat.completions.create({ model: "m", messages })).choices[0].message
        .content;
    };
    return { config: { judge: ask } };
  }

  test("waits as the error's headers ask, and tells spent credit by its body", async () => {
    const spent = rejects(429, { type: "insufficient_quota", message: "No." });
    const server = await judge(rejects(429, {}, { "retry-after-ms": "70" }), scores(1), spent);
    expect(await tone(through(server))).toMatchObject({ score: 1, backoffMs: 70 });
    await expect(tone(through(server))).rejects.toMatchObject({ code: "spent_credit" });
  });

  test("has an outage when the SDK times out", async () => {
    captureWarnings();
    expect(await tone(through(await judge(hangs), 50))).toMatchObject({
      outcome: "inconclusive",
      failureReason: "timeout",
    });
  });
});

describe("the offline judge can be asked for", () => {
  test.each([
    [{ judge: "offline" }, "", 'judge: "offline"'],
    [{}, "offline", "ADJUDGE_JUDGE=offline"],
  ])("by %j or the variable %j, whatever else is set", async (config, variable, setting) => {
    const server = await judge(scores(1));
    vi.stubEnv("OPENAI_BASE_URL", server.url);
    vi.stubEnv("ADJUDGE_JUDGE", variable);
    const options = { config: { ...config, recordings: "none", withoutKey: "inconclusive" } };
    expect((await check("{}").toBeFormatCompliant("valid JSON", options)).judge).toBe("rules");
    await expect(check("Hi.").toSatisfyRubric("is kind", options)).rejects.toThrow(setting);
    expect(server.requests).toEqual([]);
  });

  test("and a misspelt variable is an error", async () => {
    expect(await adjudge(["doctor"], { ADJUDGE_JUDGE: "ofline" })).toMatchObject({
      stderr: expect.stringContaining('ADJUDGE_JUDGE must be "offline"'),
    });
  });
});
