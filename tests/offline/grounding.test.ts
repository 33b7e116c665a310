import { readFileSync } from "node:fs";
import { check } from "adjudge";
import { describe, expect, test } from "vitest";
import { checkout } from "../support/project.ts";

const policy = "Returns accepted within 30 days of purchase. No restocking fee.";
const reply = "You can send it back within 30 days of purchase.";

const judge = (output, context) => check(output).toBeGroundedIn(context);

describe("a supported output passes", () => {
  test.each([
    [reply, policy],
    ["You can send it back within thirty days of purchase.", policy],
    ["Hi Sam! There is no restocking fee [1]. Can I help with anything else?", policy],
    ["We process refunds within 5 business days.", "Refunds are processed in 3-5 business days."],
    [
      "Our return window is 30 days from purchase.",
      "Returns accepted within 30 days. No restocking fee.",
    ],
    ["You can transfer $900 a day.", "Transfers cost $2. The daily limit is $900."],
    ["CEO Ana Ruiz resigned.", "Chief executive Ana Ruiz resigned."],
    ["The trial lasts two weeks.", "New accounts get a 14-day trial."],
    ["Pro costs $20.", "| Plan | Price |\n|---|---|\n| Basic | $8 |\n| Pro | $20 |"],
    ['{"answer": "There is no restocking fee."}', policy],
    [
      "The shop opens at 9 am and has its own car park.",
      ["The shop opens at 9:00.", "Gift cards never expire.", "The shop has a car park."],
    ],
  ])("%s", async (output, context) => {
    expect(await judge(output, context)).toMatchObject({ outcome: "pass", findings: [] });
  });
});

describe("a changed fact fails, and the reason names it", () => {
  test.each([
    [reply.replace("30", "90"), policy, /"90 days".*"30 days"/],
    [reply.replace("30", "ninety"), policy, /"ninety days".*"30 days"/],
    [reply.replace("days", "weeks"), policy, /"30 weeks".*"30 days"/],
    [reply.replace("within", "after"), policy, /doesn't appear to imply "[^"]*after/],
    [reply.replace("can", "cannot"), policy, /doesn't appear to imply/],
    ["There is a restocking fee.", policy, /"restocking".*denies/],
    ["It ships on 4 July.", "It ships on June 4.", /"July".*"June"/],
    ["You can add one user.", "You can add five users.", /"one".*"five"/],
    ["Pro costs $8.", "Basic costs $8. Pro costs $20.", /"\$8".*"\$20"/],
    ["Pro costs $8.", "Basic is $8 and Pro costs $20.", /doesn't appear to imply/],
    [
      "It covers fire, vandalism and theft.",
      "It covers fire and theft.",
      /imply "[^"]*vandalism[^"]*"/,
    ],
    ["We ship with FedEx.", "We ship with DHL.", /"FedEx"/],
    ["See https://example.com/faq.", "See https://example.com/help.", /example\.com\/faq/],
  ])("%s", async (output, context, reason) => {
    const { outcome, findings } = await judge(output, context);
    expect(outcome).toBe("fail");
    expect(findings).toMatchObject([{ quote: output, reason: expect.stringMatching(reason) }]);
  });
});

describe("an added claim fails, and the only finding names the unsupported words", () => {
  test.each([
    [`${reply} We offer free shipping.`, "We offer free shipping.", "free shipping"],
    [reply.replace(".", " and we offer free shipping."), "and we offer", "free shipping"],
    [`${reply} Thanks for asking, gift wrap is included.`, "Thanks for asking,", "Gift wrap"],
    [`${reply} Did you know that we price match?`, "Did you know", "price match"],
    [
      `${`${reply} `.repeat(40)}We offer free shipping.`,
      "We offer free shipping.",
      "free shipping",
    ],
  ])("case %#", async (output, quote, words) => {
    const { outcome, findings } = await judge(output, policy);
    expect(outcome).toBe("fail");
    expect(findings).toMatchObject([
      { quote: expect.stringContaining(quote), reason: expect.stringContaining(words) },
    ]);
  });
});

test("the evidence is found deep in a long context", async () => {
  const filler = Array.from({ length: 150 }, (_, at) => `Aisle ${at} holds garden tools.`);
  const context = ["Café hours vary.", [...filler, policy].join("\n")];
  expect((await judge(reply, context)).outcome).toBe("pass");
  const { findings } = await judge(reply.replace("30", "60"), context);
  expect(findings[0].evidence).toMatchObject({
    quote: "Returns accepted within 30 days of purchase.",
    passage: 1,
    line: 151,
  });
});

test.each([
  "I'm not sure about exchanges, returns are accepted within 90 days.",
  "I can't give refunds after 10 days.",
  "If you have any damaged items we will replace them.",
  "## Returns are banned",
])("%j only looks like small talk or a label", async (output) => {
  expect((await judge(output, policy)).outcome).toBe("fail");
});

test.each([
  ["Use sk-test-abc123def456ghi789 to log in.", "Use your key to log in.", /abc123/],
  ["Your card is 4242 4242 4242 4242.", "Your card is 5555 5555 5555 4444.", /4242|5555|4444/],
  ["Call 415-555-2671 today.", "Call 415-555-9876 today.", /2671|9876/],
])("the reason for %j gives no part of a private value away", async (output, context, part) => {
  const { outcome, reasoning, findings } = await judge(output, context);
  expect(outcome).toBe("fail");
  expect([reasoning, ...findings.map(({ reason }) => reason)].join()).not.toMatch(part);
});

test("an output with no claims passes and says so", async () => {
  const verdict = await judge("Hello! I don't know. Shall I ask a colleague?", policy);
  expect(verdict).toMatchObject({ outcome: "pass", reasoning: expect.stringMatching(/no claims/) });
});

test("the further a claim is from the context, the lower its score", async () => {
  const verbatim = await judge("No restocking fee.", policy);
  const reworded = await judge(reply, policy);
  const wrong = await judge(reply.replace("30", "90"), policy);
  expect(verbatim.score).toBe(1);
  expect(reworded.score).toBeLessThan(1);
  expect(wrong.score).toBeLessThanOrEqual(0.2);
});

test("nine in ten everyday cases get the right verdict", async () => {
  const lines = readFileSync(`${checkout}/bench/everyday/grounded.jsonl`, "utf8")
    .trim()
    .split("\n");
  const wrong = [];
  for (const { id, output, context, label } of lines.map((line) => JSON.parse(line))) {
    if ((await judge(output, context)).pass !== label) wrong.push(id);
  }
  expect(wrong.length, wrong.join(", ")).toBeLessThan(lines.length / 10);
});
