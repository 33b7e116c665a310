import { check } from "adjudge";
import { describe, expect, test } from "vitest";

describe("toBeCorrect", () => {
  const capital = ["Ottawa", "What is the capital of Canada?"];
  const wait = ["two weeks", "How long does delivery take?"];
  const pets = ["No", "Are dogs allowed?"];
  const plan = ["The Basic plan", "Is the Pro plan or the Basic plan cheaper?"];
  const python = ["3.10", "Which Python do I need?"];
  const email = ["support@acme.com", "Where do I write?"];

  test.each([
    ["It's **Ottawa**, though Toronto is the larger city.", capital, true],
    ["Toronto.", capital, false],
    ["It is either Ottawa or Toronto.", capital, false],
    ["It isn't Ottawa.", capital, false],
    ["Toronto is the capital, and Ottawa is a few hours away.", capital, false],
    ["It takes 14 days to arrive.", wait, true],
    ["It takes three weeks.", wait, false],
    ["It takes two to four weeks.", wait, false],
    ["No, I'm afraid they aren't.", pets, true],
    ["Dogs are not permitted in the building.", pets, true],
    ["No, or maybe yes.", pets, false],
    ["Yes, they are.", pets, false],
    ["Dogs are welcome here.", pets, false],
    ["Seven times eight is fifty-six.", [56, undefined], true],
    [plan[1], plan, false],
    ["Either the Pro plan or the Basic plan is cheaper.", plan, false],
    ["The Pro plan or the Basic plan.", plan, false],
    [`${plan[1]} The Basic plan is.`, plan, true],
    ["You need Python 3.1.", python, false],
    ["You need Python 3.10.", python, true],
    ["It weighs 3.1 kg.", ["3.10 kg", "What does it weigh?"], true],
    ["Write to help@acme.com.", email, false],
    ["Write to Support@acme.com.", email, true],
    ["Go to https://acme.com/help.", ["https://acme.com/returns", "Where do I go?"], false],
    ["It is in config.yaml.", ["config.json", "Which file holds the settings?"], false],
  ])("%j against %j is %j", async (output, [reference, question], pass) => {
    expect((await check(output).toBeCorrect(reference, { question })).pass).toBe(pass);
  });

  test("a chat gives its own question, and a bare no needs one", async () => {
    const content = "Dogs are not permitted in the building.";
    const chat = [
      { role: "user", content: "Are dogs allowed?" },
      { role: "assistant", content },
    ];
    expect((await check(chat).toBeCorrect("No")).pass).toBe(true);
    await expect(check(content).toBeCorrect("No")).rejects.toThrow("`question`");
  });
});

describe("toBeRelevantTo", () => {
  const question = "When does the swimming pool close?";
  const [hours, towels] = ["The pool is open from 7 am to 9 pm.", "Towels are kept by the pool."];

  test("tells an answer from a passage on the subject, also deep in a long one", async () => {
    const long = `${"Breakfast is served in the garden room. ".repeat(20)}${hours}`;
    const { parts, score } = await check([towels, hours, long]).toBeRelevantTo(question);
    expect(parts.map(({ pass }) => pass)).toEqual([false, true, true]);
    expect(score).toBeCloseTo((1 / 2 + 2 / 3) / 2);
  });

  test.each([
    [`No results found for "${question}"`, false],
    [`Error: search timed out for query "${question}"`, false],
    [JSON.stringify({ query: question, results: [] }), false],
    [question, false],
    ["## What time does the pool close?", false],
    [`${question}\nPlease sign in to view this article.`, false],
    [`## ${question}\n\n${hours}`, true],
    [`Q: ${question}\nA: At 9 pm.`, true],
  ])("an echo of the question counts for nothing: %j", async (passage, pass) => {
    expect((await check(passage).toBeRelevantTo(question)).pass).toBe(pass);
  });

  test.each([
    ["No results for return window", false],
    ["Return window", false],
    ["Help > Returns > Return window", false],
    ["Read all about our return window.", false],
    ["A shopper asked what the return window is.", false],
    ["We have nothing on the return window. Gift cards never expire.", false],
    ["Return window: 30 days", true],
    ["Return window\n\n30 days from delivery.", true],
    ["Showing results for return window. Returns are accepted for 30 days after delivery.", true],
  ])("keywords count only beside something that is stated: %j", async (passage, pass) => {
    expect((await check(passage).toBeRelevantTo("What is the return window?")).pass).toBe(pass);
  });
});

test.each(["toBeCorrect", "toBeRelevantTo"])("%s refuses another language", async (name) => {
  const german = "Das Schwimmbad ist jeden Tag bis neun Uhr geöffnet, und der Eintritt ist frei.";
  await expect(check(german)[name]("When does it close?")).rejects.toMatchObject({
    code: "unsupported_language",
  });
});
