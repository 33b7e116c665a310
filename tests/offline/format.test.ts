import { readFileSync } from "node:fs";
import { check, expect as assert } from "adjudge";
import { expect, test } from "vitest";
import { checkout } from "../support/project.ts";

const judge = (output, format) => check(output).toBeFormatCompliant(format);

const PRODUCT = "Three paragraphs: overview, key features as bullet list, call to action";
const OVERVIEW = "The Aurora is a compact desk lamp designed for people who work late.";
const FEATURES = "**Key features:**\n- Dimmable LED\n- USB-C charging\n- Foldable arm";
const ACTION = "Order yours today and get free shipping!";

test("exact parts load no model", async () => {
  const format =
    "JSON object with required fields: id (number), name (string), tags (array of strings)";
  expect(await judge({ id: 1, name: "Lamp", tags: ["new"] }, format)).toMatchObject({
    score: 1,
    judge: "rules",
  });
  expect(await judge({ id: "1", tags: [2] }, format)).toMatchObject({
    score: 0,
    judge: "rules",
    reasoning:
      "`id` is of type string, not number. `name` is missing. `tags[0]` is of type number, not string.",
  });
  await assert("Unplug it, and plug it in again.").not.toBeFormatCompliant("numbered list");
});

test("a failure names each part that is not met, and what was found", async () => {
  const format = "3 bullets, each under 4 words, no emoji";
  const failing = assert("- Fast\n- Cheap to buy and run").toBeFormatCompliant(format);
  await expect(failing).rejects.toThrow(
    /"3 bullets"[^]*Found 2 bullet points[^]*"each under 4 words"[^]*In bullet point 2: Found 5 words/,
  );
});

test("a product description has its three parts, in order", async () => {
  const unmet = async (...paragraphs) =>
    (await judge(paragraphs.join("\n\n"), PRODUCT)).findings.map(({ quote }) => quote);
  expect(await unmet(OVERVIEW, FEATURES, ACTION)).toEqual([]);
  expect(await unmet(OVERVIEW, FEATURES, "It was first made in 2019.")).toEqual(["call to action"]);
  expect(await unmet(ACTION, FEATURES, OVERVIEW)).toEqual(["overview", "call to action"]);
  expect(await unmet(OVERVIEW, "It dims and folds.", ACTION)).toEqual([
    "key features as bullet list",
  ]);
  expect(await unmet(OVERVIEW, FEATURES)).toContain("Three paragraphs");
});

test.each([
  ["starts with a greeting", "Hi Maria,\n\nIt shipped.", "It shipped.\n\nBest regards,\nTom"],
  ["has a sign-off", "It shipped.\n\nBest regards,\nTom", "Hi Maria,\n\nIt shipped on Monday."],
  [
    "ends with a call to action",
    "It is quiet. Visit our store to try it.",
    "Visit our store. It weighs 2 kg.",
  ],
  [
    "a greeting, one paragraph, then a sign-off",
    "Hi Ann,\n\nIt shipped.\n\nBest regards,\nTom",
    "Hi Ann,\n\nIt shipped.\n\nIt is red.\n\nBest regards,\nTom",
  ],
  ["includes a call to action", "Order yours today!", "Orders ship today!"],
  ["includes a disclaimer", "Buy bonds.\n\nThis is not financial advice.", "Bonds rose on Monday."],
  ["one sentence, no apology", "It ships on Monday.", "Sorry, it ships on Monday."],
  ["mentions the price", "The Pro plan costs $20 a month.", "The Pro plan has five seats."],
  ["a list of 3 fruits", "- Apple\n- Pear\n- Mango", "- Paris\n- Rome\n- Oslo"],
  [
    "two paragraphs: shipping, returns",
    "Parcels arrive in two days.\n\nSend it back within 30 days for a refund.",
    "Parcels arrive in two days.\n\nOur office is in Leeds.",
  ],
])("the model judges %j", async (format, fitting, other) => {
  expect(await judge(fitting, format)).toMatchObject({ pass: true });
  expect(await judge(other, format)).toMatchObject({ pass: false });
});

test.each([
  [
    "It is shown on a till, so no more than 4 words.",
    "Card accepted",
    "Your card has been accepted",
  ],
  ["one line, because the scoreboard scrolls slowly", "Home side wins", "Home side\nwins"],
  ["It goes in a table, so no line breaks.", "In stock", "In\nstock"],
  ["A two-line warranty notice", "Keep the box.\nKeep the receipt.", "Keep the box."],
  ["Shift handover: three bullets", "- Tills\n- Keys\n- Post", "- Tills\n- Keys"],
  ["List three trees, one per line", "Oak\nBirch\nMaple", "Oak\nBirch"],
  [
    "Greets the guest first, under 20 words",
    "Hello Sam! Your room is ready.",
    "Your room is ready.",
  ],
  [
    "two sentences, and ends by offering further help",
    "It shipped. Let me know if I can help with anything else.",
    "It shipped. It weighs 2 kg.",
  ],
  [
    "must thank the customer, one paragraph",
    "Thanks for your order! It ships on Monday.",
    "Your order ships on Monday.",
  ],
])("words that are in no list are read by their role in %j", async (format, fitting, other) => {
  expect(await judge(fitting, format)).toMatchObject({ pass: true });
  expect(await judge(other, format)).toMatchObject({ pass: false });
});

test("the classifier lets no unreadable demand pass", async () => {
  const lines = (name) =>
    readFileSync(`${checkout}/src/judge/offline/format/tests/${name}.txt`, "utf8")
      .trim()
      .split("\n");
  const outputs = ["It ships on Monday.", "- Oak\n- Elm\n- Ash", "1. Stop\n2. Look", '{"a": 1}'];
  const passed = [];
  for (const format of lines("unread"))
    for (const output of outputs)
      if ((await judge(output, format).catch((error) => error)).pass) passed.push([format, output]);
  expect(passed).toEqual([]);
}, 120_000);

test("a part that nothing can judge is an error that quotes it, unless another fails", async () => {
  const format = "two bullets, each starting with a verb";
  const error = {
    code: "needs_hosted_judge",
    message: expect.stringContaining('"each starting with a verb"'),
  };
  await expect(judge("- Run\n- Rest", format)).rejects.toMatchObject(error);
  await expect(check("- Run\n- Rest").not.toBeFormatCompliant(format)).rejects.toMatchObject(error);
  expect(await judge("- Run", format)).toMatchObject({
    pass: false,
    findings: [{ quote: "two bullets" }],
  });
});

test.each(["[", "{a:", "a.", "array of ", "a (object with "])(
  "a description nested with %j does not trap",
  async (nested) => {
    const format = `JSON with ${nested.repeat(1_900 / nested.length)}a`;
    const result = await judge("{}", format).then(
      ({ outcome }) => outcome,
      ({ code }) => code,
    );
    expect(["fail", "needs_hosted_judge"]).toContain(result);
  },
);
