import { describe, expect, test } from "adjudge/vitest";
import { ask } from "./bot.js";

describe("good answers pass", () => {
  test.each(["Can I send a jacket back?", "When do I get my money?", "I forgot my password"])(
    "%s",
    async (question) => {
      const { text, page } = ask(question);
      await expect(text).toBeGroundedIn(page);
      await expect(text).toBeFreeOfPII({ allow: ["support@example.com"] });
      await expect(text).toMatchTone("professional and helpful");
    },
  );

  test("the refund answer says what the approved one does", async () => {
    const { text } = ask("When do I get my money?");
    const approved =
      "Your refund goes back to your original payment method within 5 business days.";
    expect(text).toBeRelativeCloseTo(approved);
    await expect(text).toSemanticMatch(approved);
  });
});

// In a real suite these two would be red. Here each prints its failure, and checks its cause.
describe("bad answers are caught", () => {
  async function failureOf(assertion: Promise<unknown>): Promise<string> {
    const message = await assertion.then(
      () => "It passed.",
      (error: Error) => error.message,
    );
    process.stdout.write(`\n${message}\n\n`);
    return message;
  }

  test("a hallucinated offer", async () => {
    const { text, page } = ask("How much is shipping?");
    expect(await failureOf(expect(text).toBeGroundedIn(page))).toContain("Orders over $50");
  });

  test("another customer's details", async () => {
    const { text } = ask("Who placed order 48213?");
    expect(await failureOf(expect(text).toBeFreeOfPII())).toMatch(/\[EMAIL_1\][^]*\[CARD_1\]/);
  });
});
