import { mkdtempSync } from "node:fs";
import { join } from "node:path";
import { check, configure } from "adjudge";
import { APICallError, RetryError } from "ai";
import { afterEach, expect, inject, test, vi } from "vitest";
import { scriptedModel } from "../support/ai-model.ts";
import { judge, scores } from "../support/judge-server.ts";

const tone = (config) => check("Hello.").toMatchTone("calm", { config });
const verdict = { reasoning: "Calm.", score: 0.9 };
const failing = (statusCode, more = {}) =>
  new APICallError({
    message: "No.",
    url: "",
    statusCode,
    responseHeaders: { "retry-after": "0" },
    ...more,
  });

afterEach(() => configure({}));

test("a function gets the whole prompt, and no other judge is asked", async () => {
  const server = await judge(scores(0));
  const own = vi
    .fn()
    .mockResolvedValueOnce("Hmm.")
    .mockResolvedValueOnce(JSON.stringify(verdict))
    .mockReturnValue(verdict);
  configure({ judge: own });
  for (let round = 0; round < 2; round++) {
    expect(await tone({ anthropicBaseUrl: server.url })).toMatchObject({
      score: 0.9,
      judge: "judge function",
    });
  }
  expect(own.mock.calls[0][0]).toMatch(/JSON object[^]*calm[^]*Hello\./);
  expect(server.requests).toEqual([]);
});

test("a function's verdicts are cached only under an id", async () => {
  const cache = mkdtempSync(join(inject("scratch"), "own-"));
  const cached = async (id) =>
    (await tone({ cache, judge: Object.assign(() => verdict, { id }) })).cached;
  const results = [];
  for (const id of [undefined, undefined, "v1", "v1", "v2"]) results.push(await cached(id));
  expect(results).toEqual([false, false, false, true, false]);
  await expect(tone({ recordings: cache, judge: () => verdict })).rejects.toThrow("`id`");
});

test("an AI SDK model is asked for structured output, and retried", async () => {
  const model = scriptedModel(failing(529), [
    { type: "reasoning", text: '{"score":0}' },
    { type: "text", text: JSON.stringify(verdict) },
  ]);
  expect(await tone({ judge: model, cache: false })).toMatchObject({
    score: 0.9,
    judge: model.modelId,
    usage: { inputTokens: 7, outputTokens: 3 },
  });
  expect(model.doGenerateCalls[1].responseFormat.schema.required).toEqual(["explanation", "score"]);
});

test("only a true outage is inconclusive", async () => {
  const outcome = (judge, timeout) =>
    tone({ judge, timeout, onInconclusive: "fail" }).then(
      (done) => done.outcome,
      (error) => error.code,
    );
  expect(await outcome(() => Promise.reject(failing(503)))).toBe("inconclusive");
  expect(await outcome(() => new Promise(() => {}), 10)).toBe("inconclusive");
  expect(await outcome(() => Promise.reject(failing(401)))).toBe("bad_key");
  const spent = failing(429, { responseBody: '{"error":{"code":"insufficient_quota"}}' });
  expect(await outcome(() => Promise.reject(spent))).toBe("spent_credit");
  const retried = new RetryError({ message: "Failed.", errors: [failing(503)] });
  expect(await outcome(() => Promise.reject(retried))).toBe("inconclusive");
  expect(await outcome(() => undefined.connection)).toBe("request_rejected");
  expect(await outcome(() => undefined)).toBe("unusable_reply");
  expect(await outcome("openai/gpt-5.4-mini")).toBe("invalid_argument");
});

test("a key that only the user's client knows is not echoed", async () => {
  const rejected = failing(401, { message: "Incorrect key: opensesame" });
  const error = await tone({ judge: () => Promise.reject(rejected) }).catch((thrown) => thrown);
  expect(error.message).toContain("(HTTP 401)");
  expect(error.message).not.toContain("opensesame");
});
