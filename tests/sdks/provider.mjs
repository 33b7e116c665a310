// A model on loopback that every SDK can talk to. It calls a tool, and answers once it has the result.
import { once } from "node:events";
import { createServer } from "node:http";
import { text as readBody } from "node:stream/consumers";
import { EventStreamCodec } from "@smithy/eventstream-codec";
import * as wire from "./wire.mjs";

export const QUESTION = "How is the weather in Oslo, where I am on holiday?";
export const RESULT = "It is 4 degrees in Oslo.";
export const FIRST = {
  text: "I will check, and copy ana@example.org.",
  call: { name: "weather", args: { city: "Oslo", notify: "bo@example.net" } },
};
export const LAST = { thought: "Perhaps cy@example.com knows.", text: "It is cold in Oslo." };

const sse = (events, end = "") => [
  "text/event-stream",
  events
    .map(
      (event) => `${event.type ? `event: ${event.type}\n` : ""}data: ${JSON.stringify(event)}\n\n`,
    )
    .join("") + end,
];
const sseWithEnd = (events) => sse(events, "data: [DONE]\n\n");
const lines = (events) => [
  "application/x-ndjson",
  events.map((event) => `${JSON.stringify(event)}\n`).join(""),
];

function frames(events) {
  const codec = new EventStreamCodec((bytes) => Buffer.from(bytes).toString(), Buffer.from);
  const header = (value) => ({ type: "string", value });
  const frame = (event) => {
    const [[type, body]] = Object.entries(event);
    const headers = { ":message-type": header("event"), ":event-type": header(type) };
    return codec.encode({ headers, body: Buffer.from(JSON.stringify(body)) });
  };
  return ["application/vnd.amazon.eventstream", Buffer.concat(events.map(frame))];
}

const ROUTES = [
  [/^\/mistral/, wire.mistral, sseWithEnd],
  [/chat\/completions/, wire.chat, sseWithEnd],
  [/responses/, wire.responses, sse],
  [/messages/, wire.anthropic, sse],
  [/generateContent/i, wire.gemini, sse],
  [/converse/, wire.bedrock, frames],
  [/api\/chat/, wire.ollama, lines],
  [/api\/generate/, wire.ollamaGenerate, lines],
];

export async function startProvider() {
  const requests = [];
  const server = createServer(async (request, response) => {
    const body = await readBody(request);
    requests.push(body);
    const [, format, encode] = ROUTES.find(([path]) => path.test(request.url));
    const said = /^\/say\/([^/]+)/.exec(request.url)?.[1];
    const turn = said ? { text: decodeURIComponent(said) } : body.includes(RESULT) ? LAST : FIRST;
    const [type, bytes] =
      JSON.parse(body).stream || /stream/.test(request.url)
        ? encode(format.events(turn))
        : ["application/json", JSON.stringify(format.whole(turn))];
    response.writeHead(200, { "content-type": type }).end(bytes);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${server.address().port}`,
    requests,
    close: () => server.close(),
  };
}

/** Each of `forms` twice: as the turn that calls the tool, and as the one that answers. */
export function bothTurns(forms) {
  const of = (prompt) =>
    Object.fromEntries(Object.entries(forms).map(([name, ask]) => [name, () => ask(prompt)]));
  return { first: of(QUESTION), last: of(RESULT) };
}
