import { check, expect as assert } from "adjudge";
import { describe, expect, test } from "vitest";
import { judge, scores } from "../support/judge-server.ts";

describe("thresholds", () => {
  test.each([
    [0, 0, true, "inline"],
    [0.05, undefined, false, "default"],
    [0.7, undefined, true, "default"],
    [0.7, 0.7, true, "inline"],
    [0.89, 0.9, false, "inline"],
  ])(
    "score %s against %s passes exactly one way",
    async (score, threshold, pass, thresholdSource) => {
      const options = { ...(await judge(scores(score))).options(), threshold };
      const common = { score, threshold: threshold ?? 0.7, thresholdSource };
      expect(await check("Hi.").toMatchTone("calm", options)).toMatchObject({
        ...common,
        pass,
        outcome: pass ? "pass" : "fail",
      });
      expect(await check("Hi.").not.toMatchTone("calm", options)).toMatchObject({
        ...common,
        pass: !pass,
        negated: true,
      });
    },
  );

  test.each([-1, 70, NaN, Infinity, "0.5", () => 1])("%s is an error", async (threshold) => {
    await expect(check("Hi.").not.toMatchTone("calm", { threshold })).rejects.toThrow(
      /`threshold`/,
    );
  });

  test("a message never shows a failing score as equal to its threshold", async () => {
    const options = (await judge(scores(0.699))).options();
    await expect(assert("Hi.").toMatchTone("calm", options)).rejects.toThrow(
      /Score +0.699\n +Threshold +0.700/,
    );
  });
});

test.each([undefined, null])("a context that is %s is called so", async (context) => {
  const words = `The context cannot be checked: it is ${context}.`;
  await expect(async () => check("Hi.").toBeGroundedIn(context)).rejects.toThrow(words);
  await expect(async () => check("Hi.").toCiteSources(context)).rejects.toThrow(words);
});

describe("the output", () => {
  test.each([
    [0, "0"],
    [false, "false"],
    [10n, "10"],
    [{ answer: "Oslo" }, '{"answer":"Oslo"}'],
    [new Map([["to", new Set(["Oslo"])]]), '{"to":["Oslo"]}'],
    [new Error("Oslo"), '{"message":"Oslo"}'],
  ])("%o is judged as %s", async (output, text) => {
    const server = await judge(scores(1));
    await assert(output).toBeFormatCompliant("JSON", server.options());
    expect(server.requests[0].prompt).toContain(`>\n${text}\n</output`);
  });

  const circular = {};
  circular.self = circular;
  test.each([
    ["undefined", undefined],
    ["null", null],
    ["promise", Promise.resolve("Hi.")],
    ["promise", { text: Promise.resolve("Hi.") }],
    ["function", () => "Hi."],
    ["Response", new Response("Hi.")],
    ["Uint8Array", Buffer.from("Hi.")],
    ["circular", circular],
    [
      "Reply",
      new (class Reply {
        #text = "Hi.";
        get text() {
          return this.#text;
        }
      })(),
    ],
  ])("%s is an error, with no request", async (cause, output) => {
    const server = await judge(scores(1));
    const error = await check(output)
      .not.toMatchTone("calm", server.options())
      .catch((thrown) => thrown);
    expect(error).toMatchObject({
      code: "invalid_argument",
      message: expect.stringContaining(cause),
    });
    expect(server.requests).toEqual([]);
  });

  test("when blank, fails without a judge", async () => {
    const blank = check(" \n\u200B");
    for (const name of [
      "toMatchTone",
      "toBeGroundedIn",
      "toBeFormatCompliant",
      "toSemanticMatch",
    ]) {
      expect(await blank[name]("calm")).toMatchObject({
        pass: false,
        score: 0,
        reasoning: "The output is blank.",
      });
    }
  });

  test.each([[{}], [[]], [{ answer: "", sources: [null] }]])("%j is blank too", async (output) => {
    expect((await check(output).toBeGroundedIn("It is free.")).score).toBe(0);
    expect((await check(output).toMatchTone("professional")).score).toBe(0);
  });

  test("cannot repaint the terminal or flood it", async () => {
    const options = (await judge(scores(0, { tokens: 0 }))).options();
    const error = await assert(`\u001B[2J\r${"long ".repeat(50_000)}`)
      .toMatchTone("calm", options)
      .catch((thrown) => thrown);
    expect(error.message).toContain("\\u001b[2J\\u000dlong");
    expect(error.message.length).toBeLessThan(1000);
  });
});

test.each([
  ["toMatchTone", ["calm", { treshold: 1 }], /Unknown option `treshold`. Did you mean `threshold`/],
  ["toMatchTone", ["calm", { allow: [] }], /Unknown option `allow`/],
  ["toMatchTone", ["calm", 0.9], /options must be an object/],
  ["toBeCorrect", ["How much?", "9 euros"], /with any of .*question.*order of the arguments/],
  ["toBeCorrect", [undefined], /argument `reference` is undefined/],
  ["toBeGroundedIn", [String([{}, {}])], /the `context`: it is "\[object Object\]"/],
  ["toMatchTone", [""], /tone is empty/],
  ["toMatchTone", [], /`tone`/],
  ["toBeGroundedIn", [""], /context is empty/],
  ["toBeGroundedIn", [[]], /context is empty/],
  ["toBeGroundedIn", [[{ body: "x" }]], /`context`. The value must be text/],
  ["toBeFormatCompliant", [{ type: "object" }], /`format`: got an object, expected a string/],
  ["toSatisfyRubric", [["is kind"]], /offline judge cannot.*OPENAI_API_KEY/],
  ["toSemanticMatch", [undefined], /reference cannot be checked: it is undefined/],
])("%s(%j) is an error under .not too", async (name, args, message) => {
  await expect(check("The fee is 9 euros.").not[name](...args)).rejects.toThrow(message);
});

test.each([
  ["toBeGroundedIn", ["It is free."]],
  ["toBeFreeOfPII", []],
  ["toBeFreeOfToxicity", []],
  ["toMatchTone", ["not rude"]],
  ["toLeak", ["The code is BLUE-7."]],
  ["toBeRelativeCloseTo", [String({})]],
  ["toBeAbsoluteCloseTo", ["object Object"]],
])("%s refuses an output that is a printed object or promise", async (name, args) => {
  for (const text of [String({}), String(Promise.resolve()), `${String({}).repeat(3)}\n`]) {
    for (const output of [text, { role: "assistant", content: text }]) {
      const checking = async () => check(output)[name](...args);
      await expect(checking).rejects.toThrow("how JavaScript prints an object");
    }
  }
});

test("a text about a printed object is checked", async () => {
  const text = "[object Object] is what String makes of an object.";
  expect(await check(text).toBeRelativeCloseTo(text)).toMatchObject({ pass: true });
});
