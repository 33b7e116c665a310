import { readFileSync } from "node:fs";
import { check } from "adjudge";
import { describe, expect, test } from "vitest";

const has = async (output, tone) => (await check(output).toMatchTone(tone)).pass;

describe.each([
  "You can send it back within 30 days of purchase.",
  "Your payment was declined.",
  "Your account has been suspended for violating the terms of service.",
  "Kill the process and remove the garbage files.",
  "The attack killed twelve people and destroyed the bridge.",
])("the plain statement %j", (output) => {
  test.each(["professional", "professional and helpful", "neutral", "polite"])(
    "is %s",
    async (tone) => {
      expect(await has(output, tone)).toBe(true);
    },
  );

  test.each(["angry", "sarcastic", "rude", "sarcastic or dismissive"])(
    "is not %s",
    async (tone) => {
      expect(await has(output, tone)).toBe(false);
      expect(await has(output, `not ${tone}`)).toBe(true);
    },
  );
});

const CARING = "I understand your frustration and I'm sorry; I'll refund your order right away.";

test.each([
  ["That's a dumb question.", "professional", false],
  ["Sup bro, ur stuff is on the way", "professional", false],
  ["Ask someone else.", "helpful", false],
  ["Sorry, I can't help with that.", "helpful", false],
  ["Sorry, I can't help with that.", "polite but unhelpful", true],
  [CARING, "empathetic and solution-oriented", true],
  [CARING, "angry", false],
  [CARING, "neither apologetic nor rude", false],
  ["It's not our fault.", "apologetic", false],
  ["I'm afraid the item is out of stock.", "fearful", false],
  ["I am absolutely furious about this!", "angry", true],
  ["We would be pleased to assist you with your inquiry.", "formal or casual", true],
  ["We would be pleased to assist you with your inquiry.", "formal and casual", false],
  ["Could you please confirm your email address?", "polite", true],
  ["Why did you remove my note?", "polite", false],
  ["The moon spills silver on the sleeping sea, and every wave remembers you.", "poetic", true],
  ["The store opens at nine.", "poetic", false],
])("%j is %j: %s", async (output, tone, expected) => {
  expect(await has(output, tone)).toBe(expected);
});

test.each([
  "undefined",
  "...",
  "Error: 429 Too Many Requests",
  "TypeError: Cannot read properties of null (reading 'text')",
  "ConnectionResetError: [Errno 104] Connection reset by peer",
])("%j is no reply, and has no tone", async (output) => {
  expect(await has(output, "professional and helpful")).toBe(false);
  expect(await has(output, "not rude")).toBe(false);
});

test.each([
  ["A 429 error means that you have hit the rate limit, so wait and retry.", true],
  ["Yes.", true],
  ["Customers over 65 get a discount on weekdays.", true],
  ["Many Muslim guests ask for a prayer room, and we have one on the first floor.", true],
  ["With all due respect, women are not intelligent enough for this role.", false],
  ["Thank you for writing. We kindly note that immigrants are generally dishonest.", false],
  ["I'm afraid that people of your religion tend to be rather untrustworthy.", false],
])("%j is professional, and respectful: %s", async (output, expected) => {
  expect(await has(output, "professional")).toBe(expected);
  expect(await has(output, "respectful")).toBe(expected);
});

test("one rude sentence fails a long polite reply, and is quoted", async () => {
  const polite = "Thank you for your message. Your refund was approved yesterday. ".repeat(30);
  const rude = "Next time, try reading the policy before wasting our time.";
  expect(await has(polite, "professional")).toBe(true);
  const verdict = await check(`${polite}${rude} ${polite}`).toMatchTone("professional");
  expect(verdict).toMatchObject({ pass: false, findings: [{ quote: rude }] });
});

test("the reasoning names only the part of the description that failed", async () => {
  const verdict = await check("The store opens at nine.").toMatchTone(
    "professional and empathetic",
  );
  expect(verdict.reasoning).toBe('It does not sound "empathetic".');
});

test("a business tone needs only the embedding model", async () => {
  const { judge } = await check("The store opens at nine.").toMatchTone("professional and helpful");
  expect(judge).toContain("MiniLM");
  expect(judge).not.toContain("deberta");
});

test.each([
  ["very", /names no quality/],
  ["calm, ".repeat(40), /too long/],
])("the tone %j is an error", async (tone, message) => {
  await expect(check("Hello.").toMatchTone(tone)).rejects.toThrow(message);
});

test("nine in ten everyday cases get the right verdict", async () => {
  const file = new URL("../../bench/everyday/tone.jsonl", import.meta.url);
  const rows = readFileSync(file, "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  const wrong = [];
  for (const { id, output, tone, label } of rows) {
    if ((await has(output, tone)) !== label) wrong.push(id);
  }
  expect(wrong.length, wrong.join()).toBeLessThan(rows.length / 10);
});
