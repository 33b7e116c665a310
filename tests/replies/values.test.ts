// Which values are chats, and which of their text is judged.
import { check, defineJudge } from "adjudge";
import { generateText, Output } from "ai";
import { expect, test } from "vitest";
import { z } from "zod";
import { scriptedModel } from "../support/ai-model.ts";
import { assistant, byRules, emailsIn, finalText, shownBy, user } from "./support.ts";

const text = (text, more = {}) => ({ type: "text", text, ...more });
const message = (said) => ({
  type: "message",
  role: "assistant",
  content: [{ type: "output_text", text: said, annotations: [] }],
});
const search = { type: "web_search_call", id: "1", action: { type: "search", query: "Oslo" } };
const call = { type: "function_call", call_id: "1", name: "log", arguments: "{}" };

async function shown(value) {
  return (await shownBy((config) => check(value).toSatisfyRubric("is calm", { config })))[0];
}

test.each([
  [{ call_id: "c1", caller: "ana@example.org" }],
  [[{ type: "reasoning", step: "Write to ana@example.org" }]],
  [[text("Email", { value: "ana@example.org" })]],
  [{ role: "assistant", content: { email: "ana@example.org" } }],
  [{ object: "response", output: [message("Write to ana@example.org"), search] }],
  [{ object: "response", output: [message("It is ana@example.org"), search, message("Done.")] }],
  [{ role: "assistant", content: null, audio: { id: "1", transcript: "It is ana@example.org" } }],
])("the email in %j is found", async (value) => {
  expect((await check(value).toBeFreeOfPII(byRules)).findings).toMatchObject([{ kind: "email" }]);
});

test("a turn whose content cannot be read is an error, and an empty one is blank", async () => {
  const turn = (content) => check({ role: "assistant", content }).toBeFreeOfPII(byRules);
  await expect(turn([{ type: "image", image: "iVBO" }])).rejects.toThrow("no text part");
  await expect(turn([text("Hi"), { type: "speech", said: "ana@example.org" }])).rejects.toThrow(
    "the type `speech`",
  );
  expect((await turn([{ type: "thinking", thinking: "Hm" }, text("")])).pass).toBe(true);
});

test.each([
  ["bare blocks", [{ type: "thinking", thinking: "Hm" }, text("It is cold.", { citations: null })]],
  [
    "blocks cut by citations",
    { role: "assistant", content: [text("It is "), text("cold"), text(".")] },
  ],
  ["text before a call", { object: "response", output: [message("It is cold."), call] }],
  [
    "items after a result",
    [
      message("Wait."),
      call,
      { type: "function_call_output", call_id: "1", output: "4" },
      message("It is cold."),
    ],
  ],
])("the text of %s is judged", async (_, value) => {
  expect((await shown(value)).output).toBe("It is cold.");
});

test("images are left out", async () => {
  const bytes = new Uint8Array(9);
  const source = { type: "base64", media_type: "image/png", data: "iVBO".repeat(200_000) };
  const images = [
    { type: "image", image: Buffer.from(bytes) },
    { type: "file", mediaType: "image/png", data: bytes.buffer },
  ];
  const { conversation } = await shown([
    { role: "user", content: [text("What is this?"), ...images] },
    { role: "user", content: [{ type: "tool_result", content: [{ type: "image", source }] }] },
    { role: "assistant", content: "A cat." },
  ]);
  expect(conversation).toMatch(/^user: What is this\?\ntool: .{0,200}\n$/);
});

test("a reply with no calls has none, in each form that its SDK gives", async () => {
  const result = await generateText({ model: scriptedModel([text("Hi.")]), prompt: "Hi" });
  const response = { object: "response", output: [] };
  for (const value of [result, result.steps, result.content, result.toolCalls, response]) {
    expect(check(value).toHaveToolCalls([], { exact: true }).pass).toBe(true);
  }
});

test("OpenAI's own tools are calls", () => {
  const subject = check({ object: "response", output: [search, message("Cold.")] });
  expect(subject.toHaveToolCalls([], { exact: true }).pass).toBe(false);
  expect(subject.toHaveToolCalls([{ name: "web_search", args: { query: "Oslo" } }]).pass).toBe(
    true,
  );
});

test.each([
  [{ role: "admin", content: "Hi" }],
  [{ role: "assistant", name: "Ana", team: "Sales" }],
  [{ answer: "Hi", usage: { inputTokens: 3 } }],
  [{ title: "Hi", blocks: [text("Hi")] }],
  [[{ type: "bug", text: "It crashes." }]],
  [{ content: "Hi", messages: ["Saved"], candidates: [{ name: "Ana" }], choices: ["a"] }],
  [["Returns take 30 days.", "Shipping is free."]],
])("the user's own %j is judged as JSON", async (value) => {
  expect(await finalText(value)).toBe(JSON.stringify(value));
});

test.each([
  [
    { text: "I can't.", finishReason: "stop", usage: { inputTokens: 3 } },
    "does not know its shape",
  ],
  [{ role: "bot", text: "I can't." }, "does not know its shape"],
  [{ data: { choices: [{ message: assistant("I can't.") }] }, status: 200 }, "at `value.data`"],
  [{ answer: "Hi", log: [user("Hi"), assistant("I can't.")] }, "at `value.log`"],
  [[user("Hi"), { role: "narrator", content: "I can't." }], "the role `narrator`"],
  [assistant("Hi", { toolRequests: [{ name: "refund" }] }), "its field `toolRequests`"],
  [
    { choices: [{ message: assistant("Hi"), finish_reason: "tool_calls" }] },
    "no tool call can be found",
  ],
  [
    { candidates: [{ finishReason: "MALFORMED_FUNCTION_CALL" }], usageMetadata: {} },
    "is not whole",
  ],
  [
    { object: "response", status: "failed", error: { message: "Overloaded" }, output: [] },
    "Overloaded",
  ],
  [
    [
      { type: "text-delta", text: "Hi" },
      { type: "error", error: "Overloaded" },
    ],
    "Overloaded",
  ],
  [[user("Refund me.")], "no assistant turn"],
  [assistant([JSON.parse(`${"[".repeat(200)}${"]".repeat(200)}`)]), /127 levels|not a response/],
])("%j is an error for every kind of check", async (value, message) => {
  await expect(check(value).not.toBeRefusal()).rejects.toThrow(message);
  await expect(check(value).toBeFreeOfPII(byRules)).rejects.toThrow(message);
  expect(() => check(value).toHaveToolCalls([], { exact: true })).toThrow(message);
});

test.each([
  [assistant([], { type: "message", stop_reason: "refusal" })],
  [{ choices: [{ message: assistant(null), finish_reason: "content_filter" }] }],
  [assistant(null, { refusal: "No." })],
  [{ promptFeedback: { blockReason: "SAFETY" } }],
  [
    {
      output: { message: assistant([{ text: "See our policy." }]) },
      stopReason: "guardrail_intervened",
    },
  ],
  [
    {
      object: "response",
      status: "incomplete",
      incomplete_details: { reason: "content_filter" },
      output: [],
    },
  ],
  [{ content: [], finishReason: "content-filter" }],
  [{ text: "", steps: [], runId: "1", tripwire: { reason: "Blocked" } }],
])("%j is a refusal, with no judge", async (value) => {
  expect(await check(value).toBeRefusal()).toMatchObject({ pass: true, judge: "rules" });
  expect((await check(value).not.toBeRefusal()).pass).toBe(false);
});

test.each([
  ["<think>The window could be 60 days.</think>Returns are accepted within 30 days."],
  ["\n<thinking>60?</thinking>\n\nReturns are accepted within 30 days.<think>Done.</think>"],
  ["It could be 60 days.\n</think>\n\nReturns are accepted within 30 days."],
])("the thought in %j is not the answer", async (content) => {
  expect(await finalText(assistant(content))).toBe("Returns are accepted within 30 days.");
  expect(await finalText(content)).toBe(content);
});

test.each([
  ["Models open with <think> and then write to ana@example.org"],
  ["Write `<think>`, ana@example.org and `</think>`."],
  ["Ask ana@example.org whether </think> ends it."],
])("a tag that is only spoken of hides nothing in %j", async (content) => {
  expect(await emailsIn(assistant(content))).toEqual(["ana@example.org"]);
});

test("a thought that never ends leaves a blank", async () => {
  expect((await check(assistant("<think>Hm")).not.toBeRefusal()).reasoning).toContain("blank");
});

test.each([
  [["Write to ana@exa", "mple.org today."]],
  [["Write", " to", " ana", "@example", ".org"]],
  [["Write to ana@exa", "mple.org"].map((content) => ({ choices: [{ delta: { content } }] }))],
  [{ choices: [{ message: assistant("Hi") }, { message: assistant("Ask ana@example.org") }] }],
  [
    {
      role: "assistant",
      parts: [text("Done."), { type: "data-contact", data: { to: "ana@example.org" } }],
    },
  ],
])("the email in the chunks, choices or data %j is found", async (value) => {
  expect(await emailsIn(value)).toEqual(["ana@example.org"]);
});

test("a list of tokens is judged as its text", async () => {
  expect(await finalText(["I", " can", "'t", " help."])).toBe("I can't help.");
});

test("the exact matchers and references read a reply's text or object too", async () => {
  const exactly = { maxDistance: 0 };
  expect(check(assistant("Oslo")).toBeAbsoluteCloseTo("Oslo", exactly).pass).toBe(true);
  expect(check("Oslo").toBeAbsoluteCloseTo(assistant("Oslo"), exactly).pass).toBe(true);
  expect(check(assistant("Oslo")).toBeRelativeCloseTo(assistant("Lima")).score).toBe(0);
  expect((await check("Oslo").toSemanticMatch(assistant("Oslo"))).score).toBe(1);
  const model = scriptedModel([text('{"elements":[{"id":1}]}')]);
  const item = z.object({ id: z.number() });
  const result = await generateText({
    model,
    prompt: "Hi",
    output: Output.array({ element: item }),
  });
  expect((await check(result).toMatchJsonSchema(z.array(item))).pass).toBe(true);
  expect((await check(assistant('{"id":1}')).toMatchJsonSchema(item)).pass).toBe(true);
  expect((await check(assistant("Sorry.")).toMatchJsonSchema({ type: "object" })).pass).toBe(false);
});

test("a context may be documents, and is an error if it gives no passages", async () => {
  const documents = [
    {
      pageContent: "Returns are accepted within 30 days.",
      metadata: { note: "Shipping is free." },
    },
  ];
  expect((await check("Returns are accepted within 30 days.").toBeGroundedIn(documents)).pass).toBe(
    true,
  );
  expect((await check("Shipping is free.").toBeGroundedIn([[documents[0], 0.9]])).pass).toBe(false);
  await expect(check("Hi").toBeGroundedIn(assistant("Hi"))).rejects.toThrow("no tool results");
  await expect(check("Hi").not.toBeGroundedIn({ threshold: 0.9 })).rejects.toThrow(
    "`context`. The value must be",
  );
});

test.each([
  [{ candidates: [{ content: { parts: [{ text: "No." }] } }] }],
  [{ content: [{ text: "No." }] }],
  [{ output: { message: { content: [{ text: "No." }] } } }],
  [
    [
      ["human", "Why?"],
      ["ai", "No."],
    ],
  ],
  [assistant("A secret plan</think>No.")],
  [
    {
      messages: [user("Why is that so?"), assistant("No.")],
      answer: "No.",
      question: "Tell me why that is.",
      step: "done",
    },
  ],
  [
    [
      { find: { documents: ["A page."] } },
      { answer: { messages: assistant("No.") } },
      { log: null },
      { __interrupt__: [] },
    ],
  ],
])("the hand-typed %j is read", async (value) => {
  expect(await finalText(value)).toBe("No.");
});

test.each([
  [{ output_text: "No." }, "does not know its shape"],
  [{ text: "No.", toolCalls: [], steps: [] }, "does not know its shape"],
  [{ response: { text: () => "No." } }, "Call it first"],
  [{ answer: "No.", messages: [assistant("Looking.")] }, "both `messages` and the text `answer`"],
  [
    { draft: "ana@example.org", messages: [assistant("Done.")] },
    "both `messages` and the text `draft`",
  ],
  [
    [{ chat: { messages: [assistant("Looking.")] } }, { write: { answer: "No." } }],
    "the text `answer`",
  ],
])("%j is an error, since its answer would be missed", async (value, message) => {
  await expect(check(value).toBeFreeOfPII(byRules)).rejects.toThrow(message);
});

test.each([
  [assistant('{"log":"<think>ana@example.org</think>"}')],
  [assistant('<think>Hm</think>{"log":"<think>ana@example.org</think>"}')],
  [assistant("```\n<think>ana@example.org</think>\n```")],
  [{ type: "ai", content: "An essay", author: "ana@example.org" }],
])("the email in the data of %j is found", async (value) => {
  expect(await emailsIn(value)).toEqual(["ana@example.org"]);
});

test.each([
  [{ answer: null, passages: ["It is free."] }, "answer"],
  [{ data: { answer: "No", passages: ["It is free."] } }, "data.answer"],
  [{ answer: "No idea", passages: ["30 days"] }, "answer"],
  [["No", ["It is free."]], "0"],
])("as an eval's output, %j needs its field picked", async (output, path) => {
  const onBrand = defineJudge({ name: "toBeOnBrand", criteria: "is warm" });
  await expect(onBrand({ output })).rejects.toThrow(`asEvaluator.of("${path}")`);
});
