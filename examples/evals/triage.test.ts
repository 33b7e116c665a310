import { asEvaluator, describe, expect, loadDataset, logOutputs, test } from "adjudge/vitest";
import { triage } from "./triage.ts";

const tickets = loadDataset(`${import.meta.dirname}/tickets.csv`);
const accuracy = ({ output, expected }) => output === expected;

// One ticket is routed wrongly. Its test passes, and the suite fails only if the mean falls.
describe("routing", { evaluators: [accuracy], minScores: { accuracy: 0.85 } }, () => {
  test.each(tickets)("$input", async ({ input }) => (await triage(input)).team);
});

test(
  "the reply follows the template",
  {
    input: "Please refund my order.",
    expected: "Thanks for writing. Our billing team will answer within a day.",
    evaluators: [asEvaluator.toBeRelativeCloseTo(({ expected }) => expected)],
    repetitions: 10,
    minPassRate: 0.8,
  },
  async (ticket) => {
    const { team, reply } = await triage(ticket);
    logOutputs({ team });
    const words = ({ output }) => output.split(" ").length;
    await expect(reply).evaluatedBy(words).toBeLessThan(20);
    return reply;
  },
);
