// toBeCorrect and toBeRelevantTo, with a hosted judge.
import { check, expect as assert } from "adjudge";
import { expect, test } from "vitest";
import { down, judge, scores } from "../support/judge-server.ts";

test("toBeCorrect shows the judge the question, and a failure both texts", async () => {
  const server = await judge(scores(0));
  await expect(
    assert("Nine.").toBeCorrect(8, { question: "How many planets?", ...server.options() }),
  ).rejects.toThrow(/Output\s+"Nine\."\s+Reference\s+"8"/);
  expect(server.requests[0].prompt).toMatch(/<question-\w+>\nHow many planets\?/);
});

test.each([
  [""],
  [["a", "b"]],
  [NaN],
  [undefined],
  ["a", { question: " " }],
  ["a", { question: 1 }],
])("toBeCorrect refuses %j and %j", async (reference, options) => {
  await expect(check("a").not.toBeCorrect(reference, options)).rejects.toMatchObject({
    code: "invalid_argument",
  });
});

const [HELPS, OTHER] = ["It opens at nine.", "Cats sleep 🐈 a lot."];
const ranking = () => judge(({ prompt }) => scores(prompt.includes(HELPS) ? 0.8 : 0.3));

test("toBeRelevantTo gives a verdict for each passage, and the threshold is for their order", async () => {
  const options = { ...(await ranking()).options(), threshold: 0.9 };
  await assert([HELPS, OTHER]).toBeRelevantTo("When?", options);
  const { message, verdict } = await assert([OTHER, { id: 1, text: "" }, { pageContent: HELPS }])
    .toBeRelevantTo("When?", options)
    .catch((thrown) => thrown);
  expect(verdict.score).toBeCloseTo(1 / 3);
  expect(verdict.parts.map(({ quote, pass }) => [quote, pass])).toEqual([
    [OTHER, false],
    ["", false],
    [HELPS, true],
  ]);
  expect(message).toMatch(/ranked too low: 1 of 3[^]*\(rank 1\)[^]*\(rank 2\)/);
});

test("under .not no passage may be relevant, and an empty list fails either way", async () => {
  const options = (await ranking()).options();
  await assert([OTHER]).not.toBeRelevantTo("When?", options);
  await expect(assert([OTHER, OTHER, HELPS]).not.toBeRelevantTo("When?", options)).rejects.toThrow(
    "Relevant passage (rank 3)",
  );
  for (const subject of [assert([]), assert([]).not, assert("[]"), assert(["", " "]).not]) {
    await expect(subject.toBeRelevantTo("When?", { ...options, threshold: 0 })).rejects.toThrow(
      "blank",
    );
  }
});

test("of a conversation, it judges what the tools gave and not the answer", async () => {
  const options = (await ranking()).options();
  const turn = (id, found) => [
    { role: "user", content: "When?" },
    { role: "assistant", content: [{ type: "tool_use", id, name: "search", input: {} }] },
    {
      role: "user",
      content: [{ type: "tool_result", tool_use_id: id, content: JSON.stringify(found) }],
    },
    { role: "assistant", content: "Soon." },
  ];
  const chat = [...turn("a", [HELPS]), ...turn("b", [OTHER, HELPS])];
  const quotes = async (turns) =>
    (await check(chat).toBeRelevantTo("When?", { ...options, turns })).parts.map((it) => it.quote);
  expect(await quotes()).toEqual([OTHER, HELPS]);
  expect(await quotes("all")).toEqual([HELPS, OTHER, HELPS]);
  await expect(quotes("each")).rejects.toThrow("`turns`");
});

test("a ranking with one passage unjudged is inconclusive", async () => {
  const server = await judge(({ prompt }) => (prompt.includes(HELPS) ? scores(1) : down));
  const options = server.options({ onInconclusive: "fail" });
  const verdict = await check([HELPS, OTHER]).toBeRelevantTo("When?", options);
  expect(verdict).toMatchObject({ outcome: "inconclusive", score: null });
});
