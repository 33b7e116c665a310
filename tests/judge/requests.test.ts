import { check, configure } from "adjudge";
import { afterEach, describe, expect, test, vi } from "vitest";
import { judge, rejects, says, scores } from "../support/judge-server.ts";

const tone = (options, text = "Hello.") => check(text).toMatchTone("calm", options);

afterEach(() => {
  configure({});
  vi.unstubAllEnvs();
});

test("OpenAI gets a strict schema, the key and the account from the environment", async () => {
  const server = await judge(scores(0.9));
  vi.stubEnv("OPENAI_BASE_URL", `${server.url}/v1`);
  vi.stubEnv("OPENAI_API_KEY", "key-from-environment\n");
  vi.stubEnv("OPENAI_ORG_ID", "org-1");
  const verdict = await tone();
  const [{ path, headers, body }] = server.requests;
  expect(path).toBe("/v1/chat/completions");
  expect(headers).toMatchObject({
    authorization: "Bearer key-from-environment",
    "openai-organization": "org-1",
  });
  expect(body).toEqual({
    model: "gpt-5.4-mini",
    stream: false,
    messages: expect.any(Array),
    max_completion_tokens: 8192,
    reasoning_effort: "none",
    temperature: 0,
    response_format: expect.any(Object),
  });
  expect(body.response_format.json_schema).toMatchObject({
    strict: true,
    schema: { required: ["explanation", "score"], additionalProperties: false },
  });
  expect(verdict).toMatchObject({
    judge: "gpt-5.4-mini",
    usage: { inputTokens: 100, outputTokens: 20 },
  });
  expect(verdict.costUsd).toBeCloseTo((100 * 0.75 + 20 * 4.5) / 1e6, 12);
});

test("Anthropic is the judge when only it is set up", async () => {
  const server = await judge(scores(0.9));
  const verdict = await tone({
    config: { anthropicBaseUrl: server.url, anthropicApiKey: "anthropic-key" },
  });
  const [{ path, headers, body }] = server.requests;
  expect(path).toBe("/v1/messages");
  expect(headers).toMatchObject({
    authorization: "Bearer anthropic-key",
    "anthropic-version": "2026-10-21",
  });
  expect(body.output_config.format.type).toBe("json_schema");
  expect(body).not.toHaveProperty("temperature");
  expect(verdict).toMatchObject({ judge: "claude-haiku-5-5", fallbackUsed: false });
});

test("a key from the environment is not sent to a URL in the config", async () => {
  const server = await judge(scores(0.9));
  vi.stubEnv("OPENAI_API_KEY", "key-from-environment");
  await tone(server.options());
  expect(server.requests[0].headers).not.toHaveProperty("authorization");
});

describe("a rejected field", () => {
  test.each(["temperature", "max_tokens", "response_format"])(
    "%s is dropped, and stays dropped",
    async (field) => {
      const unsupported = rejects(400, { message: `Unsupported parameter: '${field}'` });
      const server = await judge(({ body }) => (field in body ? unsupported : scores(0.9)));
      const options = server.options({ primaryModel: "my-deployment" });
      expect((await tone(options)).score).toBe(0.9);
      expect(server.requests[0].body).toHaveProperty(field);
      const sent = server.requests.length;
      await tone(options);
      expect(server.requests).toHaveLength(sent + 1);
    },
  );

  test("that is still rejected is an error", async () => {
    const server = await judge(rejects(400, { message: "max_tokens is unsupported" }));
    await expect(tone(server.options())).rejects.toMatchObject({ code: "request_rejected" });
    expect(server.requests).toHaveLength(2);
  });
});

describe("size", () => {
  const long = "Refunds are paid to the original card. ".repeat(2000);

  test("oversize input is an error that gives the size, with nothing sent", async () => {
    const server = await judge(scores(1));
    await expect(tone(server.options(), "x".repeat(500_000))).rejects.toThrow(
      /500004 characters.*500000/,
    );
    expect(server.requests).toEqual([]);
  });

  test("truncation is an explicit choice, and the verdict shows it", async () => {
    const server = await judge(scores(1));
    const verdict = await tone(
      server.options({ maxInputChars: 11, inputHandling: "truncate" }),
      long,
    );
    expect(verdict.inputTruncated).toBe(true);
    expect(server.requests[0].prompt).toContain(">\nRefunds\n</");
  });

  test("a server that silently cut the prompt gives no verdict", async () => {
    const server = await judge(scores(1, { tokens: 4096 }), scores(1, { tokens: 16_300 }));
    await expect(tone(server.options(), long)).rejects.toMatchObject({ code: "prompt_truncated" });
    expect((await tone(server.options(), long)).score).toBe(1);
  });
});

test("pricing overrides the table, and an unknown model has no cost", async () => {
  const server = await judge(scores(1));
  const pricing = { mine: { inputPerToken: 1, outputPerToken: 10 } };
  expect((await tone(server.options({ primaryModel: "mine", pricing }))).costUsd).toBe(300);
  expect(await tone(server.options({ primaryModel: "mine" }))).not.toHaveProperty("costUsd");
});

test("rateLimit holds under concurrency", async () => {
  const server = await judge(scores(1));
  const options = server.options({ rateLimit: { requestsPerMinute: 300, burstCapacity: 2 } });
  const started = performance.now();
  await Promise.all(["a", "b", "c", "d", "e", "f"].map((text) => tone(options, text)));
  server.requests.forEach(({ at }, index) =>
    expect(at - started).toBeGreaterThan((index - 1) * 200 - 10),
  );
  expect(server.requests).toHaveLength(6);
});

test("an assertion's config merges over configure, field by field", async () => {
  const server = await judge(scores(1));
  const sent = vi.fn(fetch);
  configure({ openaiBaseUrl: server.url, primaryModel: "global", fetch: sent });
  expect((await tone({ config: { primaryModel: "inline", timeout: undefined } })).judge).toBe(
    "inline",
  );
  expect((await tone()).judge).toBe("global");
  expect(sent).toHaveBeenCalledTimes(2);
});

test("the timeout holds for a fetch that ignores its signal", async () => {
  const config = {
    openaiApiKey: "key",
    fetch: () => new Promise(() => {}),
    timeout: 20,
    onInconclusive: "fail",
  };
  expect(await tone({ config })).toMatchObject({ pass: false, failureReason: "timeout" });
});

test.each([
  [{ timout: 5 }, /Unknown option `config.timout`. Did you mean `timeout`/],
  [{ openAIApiKey: "x" }, /Did you mean `openaiApiKey`/],
  [{ rateLimit: { requestsPerMinute: 1, burst: 2 } }, /Did you mean `burstCapacity`/],
  [{ rateLimit: { requestsPerMinute: 0 } }, /requestsPerMinute` must be above 0/],
  [{ timeout: "5s" }, /`config.timeout`: got string "5s", expected a number/],
  [{ concurrency: 0 }, /concurrency` must be above 0/],
  [{ maxOutputTokens: 1.5 }, /maxOutputTokens.*whole number/],
  [{ reasoningEffort: "lots" }, /reasoningEffort.*`minimal`/],
  [{ headers: { "x y": "1" } }, /`config.headers` has "x y"/],
  [{ headers: { x: "a\nb" } }, /`config.headers` has "x"/],
  [{ headers: { x: 1 } }, /`config.headers.x`/],
  [{ judge: "Offline" }, /expected "offline", a function/],
  [{ timeout: NaN }, /`config.timeout`.*NaN/],
  [{ inputHandling: "cut" }, /expected `reject` or `truncate`/],
])("configure refuses %j", (config, message) => {
  expect(() => configure(config)).toThrow(message);
});

test("a key is hidden even if it left the environment while the judge was asked", async () => {
  vi.stubEnv("LLMASSERT_API_KEY", "short-lived-secret");
  const server = await judge(() => {
    vi.unstubAllEnvs();
    return says({ reasoning: "It quotes short-lived-secret.", score: 1 });
  });
  expect((await tone(server.options())).reasoning).toBe("It quotes [API_KEY_1].");
});
