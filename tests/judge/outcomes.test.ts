import { once } from "node:events";
import { createServer } from "node:net";
import { check, expect as assert } from "adjudge";
import { describe, expect, onTestFinished, test } from "vitest";
import { down, drops, gemini429, hangs, judge, rejects, scores } from "../support/judge-server.ts";
import { captureWarnings } from "../support/warnings.ts";

const tone = (options) => check("Hello.").toMatchTone("calm", options);

describe("an outage is inconclusive, passes both ways and is shown", () => {
  test.each([
    ["503", down, /HTTP 503/, "provider_error"],
    ["a timeout", hangs, /timed out after 0.3 s/, "timeout"],
    ["a dropped connection", drops, /could not be reached/, "provider_error"],
    [
      "429 through all retries",
      rejects(429, {}, { "retry-after": "0" }),
      /rate limited/,
      "rate_limited",
    ],
    [
      "an error inside a 200",
      rejects(200, { message: "overloaded" }, down.headers),
      /overloaded/,
      "provider_error",
    ],
  ])("%s", async (_, reply, cause, failureReason) => {
    const warnings = captureWarnings();
    const server = await judge(reply);
    const timeout = reply === hangs ? 300 : undefined;
    const options = server.options({ anthropicBaseUrl: server.url, timeout });
    const subject = assert("Hello.");
    for (const verdict of await Promise.all(
      [subject, subject.not].map((it) => it.toMatchTone("calm", options)),
    )) {
      expect(verdict).toMatchObject({
        pass: true,
        outcome: "inconclusive",
        score: null,
        judge: "none",
        failureReason,
      });
      expect(verdict.reasoning).toMatch(/gpt-5.4-mini.*claude-haiku-5-5/);
    }
    expect(warnings).toEqual([expect.stringMatching(cause), expect.stringMatching(cause)]);
    expect(warnings[0]).toMatch(/^adjudge: nothing was checked: toMatchTone is inconclusive/);
  });

  test("onInconclusive makes it fail both ways, with no score shown", async () => {
    const options = (await judge(down)).options({ onInconclusive: "fail" });
    for (const subject of [assert("Hello."), assert("Hello.").not]) {
      const error = await subject.toMatchTone("calm", options).catch((thrown) => thrown);
      expect(error.message).toMatch(/inconclusive.*HTTP 503/);
      expect(error.message).not.toContain("Score");
    }
  });

  test("withoutKey gives the same for a missing key", async () => {
    const warnings = captureWarnings();
    expect(await tone({ config: { withoutKey: "inconclusive" } })).toMatchObject({
      pass: true,
      score: null,
    });
    expect(warnings.join()).toContain("OPENAI_API_KEY");
  });
});

describe("a misconfiguration is an error at once, under .not too", () => {
  test.each([
    [rejects(401, { message: "Incorrect API key" }), "bad_key", /openaiApiKey/],
    [rejects(404, { code: "model_not_found" }), "unknown_model", /gpt-5.4-mini.*primaryModel/],
    [rejects(429, { type: "insufficient_quota" }), "spent_credit", /credit/],
    [rejects(429, { code: "credit_balance_exhausted" }), "spent_credit", /credit/],
    [
      rejects(429, { details: { error_code: "enforced_spend_limit_reached" } }),
      "spent_credit",
      /credit/,
    ],
    [rejects(400, { message: "Your credit balance is too low" }), "spent_credit", /credit/],
    [rejects(200, { code: 402, message: "Pay up" }), "spent_credit", /Pay up/],
    [
      rejects(400, { code: "context_length_exceeded" }),
      "input_too_large",
      /prompt is \d+ characters/,
    ],
    [
      rejects(500, { type: "exceed_context_size_error" }),
      "input_too_large",
      /prompt is \d+ characters/,
    ],
    [
      { status: 400, body: [{ error: { message: "Unknown field" } }] },
      "request_rejected",
      /Unknown field/,
    ],
    [rejects(429, { message: "Request too large: limit 30000" }), "input_too_large", /30000/],
    [rejects(500, { code: "invalid_api_key" }), "bad_key", /API key/],
    [rejects(500, { message: "litellm.AuthenticationError" }), "bad_key", /API key/],
    [rejects(502, { code: "model_not_found" }), "unknown_model", /primaryModel/],
    [rejects(403, { code: "model_not_found" }), "unknown_model", /primaryModel/],
    [gemini429("Quota exceeded for metric: requests, limit: 0"), "spent_credit", /no quota/],
    [
      gemini429("Over quota.", "GenerateRequestsPerDayPerProjectPerModel"),
      "spent_credit",
      /no quota/,
    ],
    [rejects(429, { type: "budget_exceeded", message: "Max: 5" }), "spent_credit", /Max: 5/],
    [rejects(429, {}, { "retry-after": "80000" }), "spent_credit", /wait of 80000 s/],
    [
      rejects(500, { message: "model requires more system memory (9 GiB) than is available" }),
      "model_unavailable",
      /9 GiB/,
    ],
    [rejects(501), "request_rejected", /HTTP 501/],
    [rejects(307, {}, { location: "/elsewhere" }), "bad_endpoint", /redirect/],
  ])("%j", async (reply, code, cause) => {
    const server = await judge(reply);
    const error = await assert("Hello.")
      .not.toMatchTone("calm", server.options())
      .catch((thrown) => thrown);
    expect(error).toMatchObject({
      name: "AdjudgeError",
      code,
      message: expect.stringMatching(cause),
    });
    expect(server.requests).toHaveLength(1);
  });

  test("nothing listening at the user's URL, for all of many assertions", async () => {
    const server = await judge(scores(1));
    server.close();
    const asked = Array.from({ length: 50 }, () => tone(server.options()).catch((error) => error));
    for (const { code, message } of await Promise.all(asked)) {
      expect([code, message]).toEqual([
        "bad_endpoint",
        expect.stringContaining("Nothing is listening"),
      ]);
    }
  });

  test("a server that doesn't speak TLS", async () => {
    const server = createServer((socket) =>
      socket.on("error", () => {}).end("HTTP/1.1 400 No\r\n\r\n"),
    );
    await once(server.listen(0, "127.0.0.1"), "listening");
    onTestFinished(() => void server.close());
    const config = { openaiBaseUrl: `https://127.0.0.1:${server.address().port}` };
    await expect(tone({ config })).rejects.toMatchObject({ code: "bad_endpoint" });
  });

  test.each(["localhost:11434", "ftp://127.0.0.1", "http://", "http://me:secret@127.0.0.1/v1"])(
    "the base URL %s",
    async (openaiBaseUrl) => {
      await expect(tone({ config: { openaiBaseUrl } })).rejects.toThrow(
        /^toMatchTone: openaiBaseUrl must(?!.*secret)/,
      );
    },
  );
});

describe("the fallback", () => {
  test("answers for a primary that is down, and the verdict says so", async () => {
    const [primary, fallback] = [await judge(hangs), await judge(scores(0.1))];
    const options = primary.options({ anthropicBaseUrl: fallback.url, timeout: 1000 });
    const error = await assert("Hello.")
      .toMatchTone("calm", options)
      .catch((thrown) => thrown);
    expect(error.message).toContain(
      "claude-haiku-5-5 (fallback: gpt-5.4-mini timed out after 1 s)",
    );
    expect(error.verdict).toMatchObject({ judge: "claude-haiku-5-5", fallbackUsed: true });
  });

  test("answers for a misconfigured primary, which is reported once", async () => {
    const warnings = captureWarnings();
    // Servers vary their words from one request to the next.
    const primary = await judge(
      rejects(401, { message: "request a" }),
      rejects(401, { message: "request b" }),
    );
    const options = primary.options({ anthropicBaseUrl: (await judge(scores(0.9))).url });
    expect([(await tone(options)).outcome, (await tone(options)).outcome]).toEqual([
      "pass",
      "pass",
    ]);
    expect(warnings).toEqual([expect.stringContaining("rejected the API key")]);
  });
});

test("Retry-After is honoured, and the verdict then used", async () => {
  const server = await judge(rejects(429, {}, { "retry-after": "1" }), scores(0.9));
  expect(await tone(server.options())).toMatchObject({ score: 0.9, backoffMs: 1000 });
  expect(server.requests[1].at - server.requests[0].at).toBeGreaterThan(990);
});

test("a key reaches no message or verdict, wherever it is echoed", async () => {
  const warnings = captureWarnings();
  for (const key of ["sk-test-abc123def456ghi789", "0f3a-my-gateway-token-77"]) {
    for (const reply of [
      rejects(401, { message: `Bad key ${key}` }),
      { ...down, raw: `echo ${key}` },
    ]) {
      const server = await judge(reply);
      const inHeader = server.options({ openaiApiKey: key, redact: false });
      const inUrl = { config: { openaiBaseUrl: `${server.url}/v1?key=${key}` } };
      for (const options of [inHeader, inUrl]) {
        const shown = await tone(options).then(JSON.stringify, (error) => error.stack);
        expect(shown + warnings.join()).toContain("[API_KEY_1]");
        expect(shown + warnings.join()).not.toContain(key);
      }
    }
  }
});
