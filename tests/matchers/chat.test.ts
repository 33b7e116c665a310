// Which values are chats, and which of their text is judged.
import { check } from "adjudge";
import { generateText } from "ai";
import { expect, test } from "vitest";
import { scriptedModel } from "../support/ai-model.ts";

const text = (text, more = {}) => ({ type: "text", text, ...more });
const message = (said) => ({
  type: "message",
  role: "assistant",
  content: [{ type: "output_text", text: said, annotations: [] }],
});
const search = { type: "web_search_call", id: "1", action: { type: "search", query: "Oslo" } };
const call = { type: "function_call", call_id: "1", name: "log", arguments: "{}" };
const byRules = { allow: ["name", "address"] };

async function shown(value) {
  let prompt = "";
  const judge = (asked) => ((prompt = asked), { reasoning: "Calm.", score: 1 });
  await check(value).toMatchTone("calm", { config: { judge } });
  const part = (name) => new RegExp(`<${name}-\\w+>\\n([^]*)\\n</${name}-`).exec(prompt)?.[1];
  return { output: part("output"), conversation: part("conversation") };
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
  await expect(turn([{ text: "ana@example.org" }])).rejects.toThrow("no text part");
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
