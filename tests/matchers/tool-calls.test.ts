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
  [called(oslo), [weather(undefined)], /`args.city` is undefined/],
  [called(oslo), [weather(new Map())], /`args.city` is not JSON/],
  [called(oslo), [weather(NaN)], /`args.city` is not JSON/],
  [called(oslo), [{ name: "weather", args: null }], /`args` is null/],
  [called(oslo), [{ name: /weather/ }], /name/],
  [called(oslo), [""], /empty `name`/],
  [called(oslo), [weather(async () => false)], /asynchronous/],
  [called(oslo), [weather(z.string().refine(async () => false))], /asynchronous/],
  [called(oslo), [weather((city) => city.match(/x/))], /must return true or false/],
  [called(oslo), [weather((city) => city.toFixed())], /it threw/],
  [
    { role: "assistant", tool_calls: [{ name: "weather", args: "{city" }] },
    [weather("Oslo")],
    /not JSON/,
  ],
  [
    { choices: [{ message: called(lima) }, { message: called(oslo) }] },
    [weather("Oslo")],
    /choices\[1\]/,
  ],
])("%j with %j is an error under .not too", (value, calls, message) => {
  expect(() => check(value).not.toHaveToolCalls(calls)).toThrow(message);
});

test.each([
  [(amount) => amount > 200, true],
  [(amount) => amount > 2000, false],
  [/^9/g, true],
  [/^1/, false],
  [z.number().gt(200), true],
  [z.string(), false],
  [expect.any(Number), true],
  [expect.closeTo(1), false],
])("the pattern %s on an amount of 900: %s", (amount, fits) => {
  const subject = check(called(["refund", { items: [{ amount: 900 }] }]));
  const calls = [{ name: "refund", args: { items: [{ amount }] } }];
  expect([subject.toHaveToolCalls(calls).pass, subject.not.toHaveToolCalls(calls).pass]).toEqual([
    fits,
    !fits,
  ]);
});

test("a pattern may stand for all of the arguments, or for one that is left out", () => {
  const fits = (args) => check(called(oslo)).toHaveToolCalls([{ name: "weather", args }]).pass;
  expect(
    [
      z.object({ city: z.string() }),
      expect.objectContaining(input),
      { day: (day) => day === undefined },
    ].map(fits),
  ).toEqual([true, true, true]);
  expect(
    [{ day: /undefined/ }, { day: (day) => day.length > 0 }, { day: expect.anything() }].map(fits),
  ).toEqual([false, false, false]);
  expect(() => assert(called(oslo)).toHaveToolCalls([weather(/^L/)])).toThrow(
    'weather({"city":/^L/})',
  );
});

test(".not forbids each call of a list, and with `ordered` or `exact`, only the whole", () => {
  const value = called(["refund", { amount: 9 }]);
  expect(() => assert(value).not.toHaveToolCalls(["delete_account", "refund"])).toThrow(
    /Forbidden calls made: 1 of 2[^]*Forbidden call\n +"refund"\n +Reason\n +It was made: refund\({"amount":9}\)$/,
  );
  const passes = (options) =>
    check(value).not.toHaveToolCalls(["refund", "delete_account"], options).pass;
  expect([{}, { exact: "args" }, { ordered: true }, { exact: true }].map(passes)).toEqual([
    false,
    false,
    true,
    true,
  ]);
});

test("extra calls and extra arguments are forbidden apart", () => {
  const outcomes = (value) =>
    ["calls", "args", true].map(
      (exact) => check(value).toHaveToolCalls([weather("Oslo")], { exact }).pass,
    );
  expect(outcomes(called(oslo, ["log", {}]))).toEqual([false, true, false]);
  expect(outcomes(called(["weather", { city: "Oslo", day: 1 }]))).toEqual([true, false, false]);
  expect(() => check(called(oslo)).toHaveToolCalls("weather", { exact: "all" })).toThrow(
    "`exact` must be",
  );
});

const uiPart = (state, more) => ({ type: "tool-weather", toolCallId: "0", state, input, ...more });
const ui = (...parts) => ({ role: "assistant", parts });
const toolSaid = (content, more) => [
  called(oslo),
  { role: "tool", tool_call_id: "0", content, ...more },
];
const afterCall = (role, block) => [called(oslo), { role, content: [block] }];

test.each([
  [toolSaid("4"), "it succeeded"],
  [toolSaid('{"degrees":4,"error":null}'), "it succeeded"],
  [[called(oslo)], "the value holds no result"],
  [toolSaid("4", { tool_call_id: "9" }), "the value holds no result"],
  [toolSaid("Error: no such city"), "it failed"],
  [toolSaid('{"error":"no such city"}'), "it failed"],
  [
    afterCall("user", { type: "tool_result", tool_use_id: "0", content: "No", is_error: true }),
    "it failed",
  ],
  [
    afterCall("tool", {
      type: "tool-result",
      toolCallId: "0",
      output: { type: "execution-denied" },
    }),
    "it failed",
  ],
  [
    afterCall("user", { toolResult: { toolUseId: "0", content: [], status: "error" } }),
    "it failed",
  ],
  [ui(uiPart("output-error", { input: undefined, rawInput: "{" })), "it failed"],
  [ui(uiPart("approval-requested")), "the value holds no result"],
])("of the call in %j, %s", (value, ending) => {
  for (const [succeeded, own] of [
    [true, "it succeeded"],
    [false, "it failed"],
  ]) {
    const { pass, parts } = check(value).toHaveToolCalls([{ name: "weather", succeeded }]);
    expect(pass).toBe(ending === own);
    if (!pass) expect(parts[0].reason).toContain(ending);
  }
});

const approval = { type: "mcp_approval_request", id: "a", name: "weather", arguments: "{}" };
const hosted = (name, providerData) => ({
  type: "hosted_tool_call",
  name,
  status: "completed",
  providerData,
});
const langChainCall = { type: "tool_call", name: "weather", args: input };

test.each([
  [
    "an approved call in two parts",
    [ui(uiPart("approval-responded")), ui(uiPart("output-available"))],
    1,
  ],
  [
    "an approved MCP call",
    [approval, { ...approval, type: "mcp_call", id: "b", approval_request_id: "a" }],
    1,
  ],
  ["two UI calls that share an id", ui(uiPart("output-available"), uiPart("output-available")), 2],
  [
    "two calls that share an id",
    [...toolSaid("4"), ...toolSaid("4"), called(oslo), called(oslo)],
    4,
  ],
  [
    "a hosted call of the Agents SDK",
    [hosted("mcp_call", { type: "mcp_call", name: "weather" })],
    1,
  ],
  ["a hosted tool that is new", [hosted("weather")], 1],
  [
    "LangChain's calls in a plain message",
    { role: "assistant", content: "", tool_calls: [langChainCall] },
    1,
  ],
  [
    "LangChain's calls in a mixed list",
    [{ role: "user", content: "Hi" }, langChainCall, called(oslo)],
    2,
  ],
  ["a bare list", [{ name: "weather", args: input }], 1],
])("counts the calls of %s", (_, value, count) => {
  expect(check(value).toHaveToolCalls(Array(count).fill("weather"), { exact: true }).pass).toBe(
    true,
  );
});

test("calls are those of every turn, unless `turns` says otherwise", () => {
  const value = [called(oslo), { role: "user", content: "And Lima?" }, called(lima)];
  const passes = (turns) => check(value).toHaveToolCalls([weather("Oslo")], { turns }).pass;
  expect([undefined, "all", "last", "each"].map(passes)).toEqual([true, true, false, false]);
  expect(() => assert(value).not.toHaveToolCalls([weather("Lima")])).toThrow("in turn 2");
});

test("arguments may be expected as JSON text", () => {
  expect(
    check(called(oslo)).not.toHaveToolCalls([{ name: "weather", args: '{"city": "Oslo"}' }]).pass,
  ).toBe(false);
});

test("a result whose call is not in the value rules no call out", () => {
  const value = [
    { role: "tool", tool_call_id: "0", content: "4" },
    { role: "assistant", content: "Done." },
  ];
  expect(() => check(value).not.toHaveToolCalls("refund")).toThrow("but not its call");
});

describe("under .not, a name", () => {
  const reply = called(["get_refund", { amount: 500, cc: "a", lines: [{ unitPrice: 2 }] }]);
  const forbid = (call) => assert(reply).not.toHaveToolCalls([call]);
  const withArgs = (args) => ({ name: "get_refund", args });

  test.each([
    ["getRefund", "get_refund"],
    ["get_refnud", "get_refund"],
    [withArgs({ amout: (amount) => amount > 40 }), "amount"],
    [withArgs({ lines: [{ unit_price: 2 }] }), "unitPrice"],
  ])("that is misspelt is an error: %j", (call, meant) => {
    expect(() => forbid(call)).toThrow(`a call that was made has \`${meant}\``);
  });

  test.each([
    "set_refund",
    "get_refunds",
    "get_refund2",
    "gets_refund",
    "aget_refund",
    withArgs({ bcc: "a" }),
    withArgs({ amount: 500, amout: 1 }),
  ])("that may be another one passes: %j", (call) => {
    expect(forbid(call).pass).toBe(true);
  });
});
