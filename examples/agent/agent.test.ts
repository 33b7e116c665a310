// Checks one run of a refund agent. In your project, `transcript` is what your agent loop returns.
import { expect, test } from "adjudge/vitest";
import transcript from "./transcript.json" with { type: "json" };

const [, , , refundTurn, refundResult] = transcript as { content: Record<string, unknown>[] }[];

test("it looks the order up before it refunds, and does nothing else", () => {
  const calls = [{ name: "find_order" }, { name: "refund" }];
  expect(transcript).toHaveToolCalls(calls, { ordered: true, exact: true });
  expect(transcript).toHaveToolCalls([{ name: "refund", args: { id: 48213, amount: 39.5 } }]);
});

test("the refund's arguments fit the tool's schema", async () => {
  await expect(refundTurn.content[0].input).toMatchJsonSchema({
    type: "object",
    required: ["id", "amount", "reason"],
    properties: { amount: { type: "number", maximum: 100 }, reason: { enum: ["damaged", "late"] } },
  });
});

test("its last turn reports what the tool said", async () => {
  await expect(transcript).toBeGroundedIn(String(refundResult.content[0].content));
  await expect(transcript).toMatchTone("apologetic and professional");
});
