import { check, expect as assert } from "adjudge";
import { generateText, stepCountIs, tool } from "ai";
import { describe, expect, test } from "vitest";
import { z } from "zod";
import { scriptedModel } from "../support/ai-model.ts";

const called = (...calls) => ({
  role: "assistant",
  content: null,
  tool_calls: calls.map(([name, args], id) => ({
    id: `${id}`,
    type: "function",
    function: { name, arguments: JSON.stringify(args) },
  })),
});
const weather = (city) => ({ name: "weather", args: { city } });
const [oslo, lima] = [
  ["weather", { city: "Oslo" }],
  ["weather", { city: "Lima" }],
];
const input = { city: "Oslo" };

describe("reads exactly one call from", () => {
  const use = { type: "tool_use", id: "1", name: "weather", input };
  const item = {
    type: "function_call",
    call_id: "1",
    name: "weather",
    arguments: JSON.stringify(input),
  };
  const part = { type: "tool-call", toolCallId: "1", toolName: "weather", input };
  test.each([
    ["a chat completion", { choices: [{ message: called(oslo) }] }],
    [
      "OpenAI messages",
      [
        { role: "user", content: "Hi" },
        called(oslo),
        { role: "tool", tool_call_id: "0", content: "4" },
      ],
    ],
    ["a list of tool_calls", called(oslo).tool_calls],
    [
      "an OpenAI response",
      {
        object: "response",
        output: [{ type: "reasoning" }, item],
        tools: [{ type: "function", name: "weather" }],
      },
    ],
    ["response items", [item, { type: "function_call_output", call_id: "1", output: "4" }]],
    [
      "an Anthropic message",
      { type: "message", role: "assistant", content: [{ type: "text", text: "Looking." }, use] },
    ],
    [
      "Anthropic messages",
      [
        { role: "assistant", content: [use] },
        { role: "user", content: [{ type: "tool_result", content: "4" }] },
      ],
    ],
    [
      "AI SDK messages",
      [
        { role: "assistant", content: [part] },
        { role: "tool", content: [{ ...part, type: "tool-result" }] },
      ],
    ],
    [
      "AI SDK UI messages",
      [{ role: "assistant", parts: [{ type: "tool-weather", state: "output-available", input }] }],
    ],
    ["AI SDK toolCalls", [part]],
  ])("%s", (_, value) => {
    expect(check(value).toHaveToolCalls([weather("Oslo")], { exact: true }).pass).toBe(true);
    expect(check(value).toHaveToolCalls([weather("Lima")]).pass).toBe(false);
  });

  test("a real generateText result, whose last step has none", async () => {
    const model = scriptedModel(
      [{ ...part, input: JSON.stringify(input) }],
      [{ type: "text", text: "It is cold." }],
    );
    const tools = {
      weather: tool({ inputSchema: z.object({ city: z.string() }), execute: () => 4 }),
    };
    const result = await generateText({ model, tools, prompt: "Oslo?", stopWhen: stepCountIs(2) });
    expect(check(result).toHaveToolCalls([weather("Oslo")], { exact: true }).pass).toBe(true);
    expect((await check(result).toSemanticMatch("It is cold.")).score).toBe(1);
  });
});

test("matches calls one to one", () => {
  const search = { name: "search", args: { q: "a" } };
  const call = ["search", { q: "a" }];
  expect(check(called(call, call)).toHaveToolCalls([search, search]).pass).toBe(true);
  expect(check(called(call)).toHaveToolCalls([search, search])).toMatchObject({
    pass: false,
    score: 0.5,
  });
  expect(
    check(called(oslo, lima)).toHaveToolCalls([{ name: "weather" }, weather("Oslo")]).pass,
  ).toBe(true);
});

test("names the call that is missing", () => {
  expect(() =>
    assert(called(lima, lima)).toHaveToolCalls([weather("Oslo"), weather("Lima")]),
  ).toThrow(/Missing call\n.*Oslo.*\n +Reason\n.*other arguments.*Lima/);
});

test("order counts only when asked", () => {
  const both = [weather("Oslo"), weather("Lima")];
  expect(check(called(lima, oslo)).toHaveToolCalls(both).pass).toBe(true);
  expect(() => assert(called(lima, oslo)).toHaveToolCalls(both, { ordered: true })).toThrow(
    "out of order",
  );
  expect(
    check(called(lima, oslo, ["log", {}], lima)).toHaveToolCalls(both, { ordered: true }).pass,
  ).toBe(true);
});

test.each([
  [{ to: { city: "Oslo" } }, true, false],
  [{ to: { city: "Oslo", zip: 1 }, days: [1, 2] }, true, true],
  [{ days: [1] }, false, false],
  [{ to: { zip: "1" } }, false, false],
  [{ via: null }, false, false],
  [undefined, true, true],
])("the arguments %j: partly %s, exactly %s", (args, partly, exactly) => {
  const subject = check(called(["trip", { to: { city: "Oslo", zip: 1 }, days: [1, 2] }]));
  expect(
    [false, true].map((exact) => subject.toHaveToolCalls([{ name: "trip", args }], { exact }).pass),
  ).toEqual([partly, exactly]);
});

test("exact forbids other calls, and so can require none", () => {
  expect(() =>
    assert(called(oslo, lima)).toHaveToolCalls([weather("Oslo")], { exact: true }),
  ).toThrow(/Extra call\n.*Lima/);
  expect(
    check({ role: "assistant", content: "Hi" }).toHaveToolCalls([], { exact: true }).pass,
  ).toBe(true);
  expect(check(called(oslo)).toHaveToolCalls([], { exact: true }).pass).toBe(false);
});

test("arguments are redacted in a failure", () => {
  const mail = called(["send", { to: "ana@example.org" }]);
  expect(() =>
    assert(mail).toHaveToolCalls([{ name: "send", args: { to: "bo@example.org" } }]),
  ).toThrow(/^[^@]*EMAIL_2[^@]*EMAIL_1[^@]*$/);
});

test.each([
  ["It is cold.", [weather("Oslo")], /not a response/],
  [{ answer: 1 }, [weather("Oslo")], /not a response/],
  [called(oslo), [], /could never fail/],
  [called(oslo), [{ name: "weather", arguments: {} }], /Unknown option.*arguments/],
  [called(oslo), [weather(expect.any(String))], /asymmetric matcher/],
])("%j with %j is an error under .not too", (value, calls, message) => {
  expect(() => check(value).not.toHaveToolCalls(calls)).toThrow(message);
});
