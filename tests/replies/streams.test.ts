import { once } from "node:events";
import { createServer } from "node:http";
import { Readable } from "node:stream";
import { check } from "adjudge";
import { expect, onTestFinished, test } from "vitest";
import { byRules, emailsIn, finalText } from "./support.ts";

async function* yielding(...chunks) {
  yield* chunks;
}

async function bodyOf(text) {
  const server = createServer((_, response) => response.end(text));
  onTestFinished(() => server.close());
  await once(server.listen(0, "127.0.0.1"), "listening");
  return (await fetch(`http://127.0.0.1:${server.address().port}`)).body;
}

const TEXT = "Ask ana@example.org 🚀";
const bytes = [...Buffer.from(TEXT)].map((byte) => Uint8Array.of(byte));
const delta = (text) => ({ type: "text-delta", id: "1", delta: text });
const events = (chunks) =>
  `${chunks.map((chunk) => `data: ${JSON.stringify(chunk)}\n\n`).join("")}data: [DONE]\n\n`;
const line = (content) =>
  `${JSON.stringify({ model: "m", message: { role: "assistant", content }, done: false })}\n`;

test.each([
  ["a generator, cut inside a character", () => yielding(...TEXT.split(""))],
  ["a ReadableStream of bytes", () => ReadableStream.from(bytes)],
  ["a stream of Node's", () => Readable.from(bytes)],
  ["a body of text", () => bodyOf(TEXT)],
  ["a body of events", () => bodyOf(events([...TEXT].map(delta)))],
  ["a body of JSON lines", () => bodyOf([...TEXT].map(line).join(""))],
])("%s is read once, for any number of assertions", async (_, make) => {
  const stream = await make();
  expect(await Promise.all([finalText(stream), emailsIn(stream)])).toEqual([
    TEXT,
    ["ana@example.org"],
  ]);
  expect((await check(stream).toBeAbsoluteCloseTo(TEXT, { maxDistance: 0 })).pass).toBe(true);
});

test("a model's own JSON, streamed, is its answer", async () => {
  expect((await check(yielding('{"id"', ":1}")).toMatchJsonSchema({ required: ["id"] })).pass).toBe(
    true,
  );
});

async function* forever(chunk) {
  for (;;) yield chunk;
}

async function used() {
  const stream = yielding("Ask ana@example.org");
  await Array.fromAsync(stream);
  return stream;
}

test.each([
  ["has been read", used, "has been read already"],
  [
    "breaks off",
    () => new ReadableStream({ pull: (to) => to.error(new Error("Reset by ana@example.org")) }),
    "Reset by [EMAIL_1]",
  ],
  [
    "has chunks of an unknown kind",
    () => yielding({ token: "ana@" }, { token: "example.org" }),
    "neither text nor",
  ],
  ["has events of an unknown kind", () => bodyOf(events([{ token: "Hi" }])), "neither text nor"],
  ["has events that are not JSON", () => bodyOf("data: ana@\n\ndata: example.org\n\n"), "not JSON"],
  ["mixes text and chunks", () => yielding("ana@", delta("example.org")), "mixes"],
  ["is not text", () => yielding(Uint8Array.of(0xff)), "cannot be checked"],
  ["has too many chunks", () => forever("a"), "500,000 chunks"],
  ["is too long", () => forever("a".repeat(2 ** 20)), "50,000,000 characters"],
])("a stream that %s is an error", async (_, make, message) => {
  await expect(check(await make()).toBeFreeOfPII(byRules)).rejects.toThrow(message);
});

test("a stream that never ends is an error, and is cancelled", async () => {
  let isCancelled = false;
  const stream = new ReadableStream({
    start: (to) => to.enqueue("Hi"),
    cancel: () => (isCancelled = true),
  });
  const checked = check(stream).not.toBeRefusal({ config: { streamTimeout: 20 } });
  await expect(checked).rejects.toMatchObject({
    code: "never_settled",
    message: expect.stringContaining("`streamTimeout`"),
  });
  expect(isCancelled).toBe(true);
});

test("a stream of text says nothing of tool calls", async () => {
  await expect(check(yielding("Done.")).not.toHaveToolCalls(["refund"])).rejects.toThrow(
    "not its text",
  );
});

test.each([
  [{ id: "1", created: 1, choices: [{ delta: { content: "Hi" }, finish_reason: null }] }],
  [{ type: "message_start", message: { role: "assistant", content: [] } }],
  [{ type: "response.created", response: {} }],
  [{ messageStart: { role: "assistant" } }],
  [{ type: "start-step" }, delta("Hi")],
  [{ type: "start-step" }, delta("Hi"), { type: "finish", finishReason: "other" }],
])(
  "a stream that begins with %j and gives no reason for its end is an error",
  async (...chunks) => {
    await expect(check(yielding(...chunks)).not.toHaveToolCalls("refund")).rejects.toThrow(
      "broke off",
    );
  },
);
