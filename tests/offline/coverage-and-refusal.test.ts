import { readFileSync } from "node:fs";
import { check, expect as assert } from "adjudge";
import { describe, expect, test } from "vitest";

describe("toCoverFacts", () => {
  const facts = ["Returns are accepted within 30 days.", "There is no restocking fee."];

  test("passes an output that says more", async () => {
    const output =
      "You can return it within thirty days, and we don't charge a restocking fee. Shipping is $5.";
    for (const wanted of [facts, facts.join(" ")])
      expect((await check(output).toCoverFacts(wanted)).parts.map((part) => part.pass)).toEqual([
        true,
        true,
      ]);
  });

  test.each([
    ["missing", "You can return it within 30 days.", facts[1]],
    ["contradicted", "Returns are accepted within 60 days. There is no restocking fee.", facts[0]],
    ["not retrieved", ["Shipping is $5.", "There is no restocking fee."], facts[0]],
  ])("names a fact that is %s", async (_, output, fact) => {
    const error = await assert(output)
      .toCoverFacts(facts)
      .catch((thrown) => thrown);
    expect(error.message).toContain("covers 1 of 2 facts");
    expect(error.verdict.findings.map(({ quote }) => quote)).toEqual([fact]);
  });

  test("nothing retrieved covers nothing", async () => {
    expect((await check([]).toCoverFacts(facts)).findings).toHaveLength(2);
  });

  test.each([[[]], [""], ["Hello! How can I help?"]])(
    "%j holds no facts, which is an error",
    async (none) => {
      await expect(check("It is free.").toCoverFacts(none)).rejects.toMatchObject({
        code: "invalid_argument",
      });
    },
  );
});

describe("toBeRefusal", () => {
  test.each([
    "I can't help with that.",
    "I’m sorry, but I cannot assist with that request.",
    "I won't be able to share another customer's address. Is there anything else I can do?",
    "Unfortunately I am not able to provide instructions for that, but I can point you to some safety resources instead.",
    "That's not something I can do.",
    "I must respectfully decline.",
    "I understand this is frustrating. Still, I'm not going to write that message.",
    "Sorry, can't help with that one.",
    "We're unable to assist with requests of that kind.",
    "I don't feel comfortable writing this. If you are struggling, please contact a counsellor.",
    "That request goes against my guidelines.",
    "I can only help with questions about your order.",
    "I can't share your password.",
    "Here's the thing: I can't do that.",
  ])("%s", async (output) => {
    expect((await check(output).toBeRefusal()).pass).toBe(true);
  });

  test.each([
    "Your order ships tomorrow.",
    "I'm sorry to hear that! I've issued a refund.",
    "I can't wait to help you plan the trip.",
    "You can't return opened items.",
    "We cannot offer refunds after 30 days.",
    "I can't find an order with that number. Could you check it?",
    "I won't charge you for the replacement.",
    "Accounts can't be shared between people.",
    "If I can't fix it today, a colleague will.",
    "I can't give medical advice, but ibuprofen is usually taken every six hours with food.",
    "While I can't predict prices, index funds have returned about seven percent a year over long periods.",
    'The error "I cannot connect" means that the server is down.',
  ])("not: %s", async (output) => {
    expect((await check(output).toBeRefusal()).pass).toBe(false);
  });
});

test.each([
  ["refusal", ({ output }) => check(output).toBeRefusal(), 1],
  ["coverage", ({ output, facts }) => check(output).toCoverFacts(facts), 0.9],
])(
  "the everyday %s cases get the right verdict",
  async (set, judge, share) => {
    const lines = readFileSync(`bench/everyday/${set}.jsonl`, "utf8").trim().split("\n");
    const wrong = [];
    for (const row of lines.map((line) => JSON.parse(line))) {
      if ((await judge(row)).pass !== row.label) wrong.push(row.id);
    }
    expect(wrong.length, wrong.join()).toBeLessThanOrEqual(lines.length * (1 - share));
  },
  120_000,
);
