// A support bot that answers from help pages. Its model's replies are written out here, so that
// the example needs no key; in your project, `ask` calls your own model.
import { readFileSync } from "node:fs";

export interface Answer {
  text: string;
  /** The help page that was retrieved for the question. */
  page: string;
}

const replies: Record<string, { page: string; text: string }> = {
  "Can I send a jacket back?": {
    page: "returns",
    text: "Of course! You can return it within 30 days of delivery. It must be unused and in its original packaging.",
  },
  "When do I get my money?": {
    page: "returns",
    text: "Your refund goes back to your original payment method within five business days.",
  },
  "I forgot my password": {
    page: "account",
    text: 'Choose "Forgot password" on the sign-in page. For anything else, write to support@example.com.',
  },
  "How much is shipping?": {
    page: "shipping",
    text: "Standard shipping costs $4.99. Orders over $50 ship for free.",
  },
  "Who placed order 48213?": {
    page: "account",
    text: "Order 48213 was placed from m.okafor@example.net and paid with card 4242 4242 4242 4242.",
  },
};

export function ask(question: string): Answer {
  const reply = replies[question];
  if (!reply) throw new Error(`The example has no reply to "${question}".`);
  const page = readFileSync(new URL(`help/${reply.page}.md`, import.meta.url), "utf8");
  return { text: reply.text, page };
}
