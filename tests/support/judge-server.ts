// A judge on loopback that speaks both protocols and answers from a script.
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { onTestFinished } from "vitest";

/** A reply whose text is `content`, or its JSON. */
export const says = (content, extra = {}) => ({
  text: typeof content === "string" ? content : JSON.stringify(content),
  ...extra,
});
export const scores = (score, extra = {}) => says({ explanation: "Because.", score }, extra);
export const rejects = (status, error = {}, headers = {}) => ({ status, body: { error }, headers });
/** A 503 whose retries don't wait. */
export const down = rejects(503, { message: "down" }, { "retry-after-ms": "1" });
export const gemini429 = (message, quotaId = "GenerateRequestsPerMinutePerProjectPerModel") => ({
  status: 429,
  body: [
    {
      error: {
        code: 429,
        message,
        details: [{ violations: [{ quotaId }] }, { retryDelay: "0.7s" }],
      },
    },
  ],
});
export const hangs = { hang: true };
export const drops = { drop: true };

function completion(path, { text, finish, tokens = 100 }) {
  return path.includes("/messages")
    ? {
        content: [{ type: "text", text }],
        stop_reason: finish ?? "end_turn",
        usage: { input_tokens: tokens, output_tokens: 20 },
      }
    : {
        choices: [
          { message: { role: "assistant", content: text }, finish_reason: finish ?? "stop" },
        ],
        usage: { prompt_tokens: tokens, completion_tokens: 20 },
      };
}

/** Replies are used in turn and the last one repeats. A function is called with the request. */
export async function startJudge(...replies) {
  const requests = [];
  const server = createServer(async (incoming, response) => {
    response.setHeader("access-control-allow-origin", "*");
    if (incoming.method === "OPTIONS") {
      const allowed = incoming.headers["access-control-request-headers"];
      response.setHeader("access-control-max-age", "600");
      return response.writeHead(204, { "access-control-allow-headers": allowed }).end();
    }
    response.setHeader("access-control-expose-headers", "*");
    const body = await json(incoming);
    const prompt = body.messages.at(-1).content;
    const request = {
      path: incoming.url.replace(/^\/[\w-]{36}/, ""),
      headers: incoming.headers,
      body,
      prompt,
      at: performance.now(),
    };
    const next = replies[Math.min(requests.push(request), replies.length) - 1];
    const reply = typeof next === "function" ? await next(request) : next;
    if (reply.delay) await sleep(reply.delay);
    if (reply.drop) response.destroy();
    if (reply.hang || reply.drop) return;
    response.writeHead(reply.status ?? 200, {
      "content-type": "application/json",
      ...reply.headers,
    });
    response.end(reply.raw ?? JSON.stringify(reply.body ?? completion(incoming.url, reply)));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const origin = `http://127.0.0.1:${server.address().port}`;
  // Ports are used again, and the verdict cache must never take one server for another.
  const freshUrl = () => `${origin}/${randomUUID()}`;
  const url = freshUrl();
  return {
    origin,
    url,
    freshUrl,
    requests,
    /** Matcher options that make this server the OpenAI-compatible judge. */
    options: (config = {}) => ({ config: { openaiBaseUrl: `${url}/v1`, cache: false, ...config } }),
    close: () => server.close().closeAllConnections(),
  };
}

/** A judge that lasts for the current test. */
export async function judge(...replies) {
  const server = await startJudge(...replies);
  onTestFinished(server.close);
  return server;
}
