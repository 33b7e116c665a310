import { once } from "node:events";
import { existsSync, mkdtempSync, readdirSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { inject } from "vitest";

export const newFolder = () => mkdtempSync(join(inject("scratch"), "calls-"));

/** The text of each stored call under `folder`. */
export function storedIn(folder) {
  const names = existsSync(folder) ? readdirSync(folder, { recursive: true }) : [];
  const files = names.filter((name) => name.endsWith(".json")).sort();
  return files.map((name) => readFileSync(join(folder, name), "utf8"));
}

export const completion = (content) => ({
  object: "chat.completion",
  model: "small-2027-01-01",
  choices: [{ index: 0, message: { role: "assistant", content }, finish_reason: "stop" }],
  usage: { prompt_tokens: 100, completion_tokens: 20, total_tokens: 120 },
});

export const event = (content, finish_reason = null) =>
  `data: ${JSON.stringify({ object: "chat.completion.chunk", choices: [{ index: 0, delta: { content }, finish_reason }] })}\n\n`;

/** Like a model, by default it never gives the same reply twice. */
export async function startModel(handle) {
  const requests = [];
  const server = createServer(async (request, response) => {
    const count = requests.push(await text(request));
    const reply = handle ? await handle(response, count, request) : completion(`Reply ${count}`);
    if (response.headersSent || response.destroyed) return;
    const headers = { "content-type": "application/json", "set-cookie": "session=crumb" };
    response.writeHead(200, headers).end(JSON.stringify(reply));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const close = () => server.close().closeAllConnections();
  return { url: `http://127.0.0.1:${server.address().port}/v1/chat`, requests, close };
}
