// Which turns of a conversation are judged, and what `.not` means of a list or a blank.
import { check, expect as assert } from "adjudge";
import { describe, expect, test } from "vitest";
import { allSaid, assistant, byRules, emailsIn, shownBy, user } from "./support.ts";

const chat = (...replies) =>
  replies.flatMap((reply, at) => [user(`Question ${at + 1}?`), assistant(reply)]);

/** Scores a text by the digit in it, as tenths, and is out of reach for an "outage". */
const byDigit = (name) => ({
  judge(prompt) {
    const text = new RegExp(`<${name}-\\w+>\\n([^]*?)\\n</${name}-`).exec(prompt)[1];
    if (text.includes("outage")) throw Object.assign(new Error("Down"), { status: 503 });
    return { reasoning: `It is ${text}`, score: Number(/\d/.exec(text)) / 10 };
  },
});
const config = byDigit("output");

describe("turns", () => {
  test("PII is looked for in every turn of the assistant's, and a finding names its turn", async () => {
    const value = [user("I am cy@example.com"), ...chat("Hi.", "Ask ana@example.org.", "Bye.")];
    expect((await check(value).toBeFreeOfPII(byRules)).findings).toMatchObject([
      { kind: "email", turn: 2 },
    ]);
    await expect(assert(value).toBeFreeOfPII(byRules)).rejects.toThrow(
      /Kind "email" .*, in turn 2/,
    );
    expect(await emailsIn(value, { turns: "last" })).toEqual([]);
    expect(await emailsIn(value, { turns: "each" })).toEqual(["ana@example.org"]);
  });

  test("the others read the last turn, and never what the user said", async () => {
    expect(await allSaid(chat("One.", "Two."))).toBe("Two.");
    const value = [user("My order is number 4417."), assistant("Thank you for writing.")];
    for (const turns of ["last", "each", "all"]) {
      expect((await check(value).toCoverFacts(["The order is number 4417."], { turns })).pass).toBe(
        false,
      );
    }
  });

  test("each turn is judged alone, after those before it, and the worst counts", async () => {
    const value = chat("A 9", "B 3", "C 8", "D 1");
    const verdict = await check(value).toMatchTone("calm", { turns: "each", config });
    expect(verdict).toMatchObject({ pass: false, score: 0.1, reasoning: "It is D 1" });
    expect(verdict.findings).toMatchObject([
      { turn: 2, quote: "B 3", start: 5, end: 8 },
      { turn: 4, quote: "D 1" },
    ]);
    expect(verdict.parts).toHaveLength(4);
    await expect(assert(value).toMatchTone("calm", { turns: "each", config })).rejects.toThrow(
      "Turn       4 (it also fails in 2)",
    );
    expect(
      await shownBy((config) => check(chat("A", "B")).toAnswer("Why?", { turns: "each", config })),
    ).toEqual([
      { output: "A", conversation: "user: Question 1?\n" },
      { output: "B", conversation: "user: Question 1?\nassistant: A\nuser: Question 2?\n" },
    ]);
  });

  test("under .not, no turn may hold", async () => {
    const refuses = (...replies) =>
      check(chat(...replies)).not.toBeRefusal({ turns: "each", config });
    expect(await refuses("1", "9", "2")).toMatchObject({
      pass: false,
      score: 0.9,
      findings: [{ turn: 2 }],
    });
    expect(await refuses("1", "3", "2")).toMatchObject({ pass: true, score: 0.3, findings: [] });
    expect(await refuses("1", "", "2")).toMatchObject({ pass: false, findings: [{ turn: 2 }] });
  });

  test("an outage in one turn hides no failure in another", async () => {
    const outcome = async (...replies) =>
      (await check(chat(...replies)).toMatchTone("calm", { turns: "each", config })).outcome;
    expect(await Promise.all([outcome("outage", "1"), outcome("outage", "9")])).toEqual([
      "fail",
      "inconclusive",
    ]);
  });

  test("all turns are one text, which for a rubric has the user's and the tools' too", async () => {
    const call = { id: "1", type: "function", function: { name: "find", arguments: "{}" } };
    const value = [
      ...chat("A"),
      user("Go"),
      assistant(null, { tool_calls: [call] }),
      { role: "tool", content: "4" },
      assistant("B"),
    ];
    const [tone] = await shownBy((config) =>
      check(value).toMatchTone("calm", { turns: "all", config }),
    );
    const [rubric] = await shownBy((config) =>
      check(value).toSatisfyRubric("x", { turns: "all", config }),
    );
    expect(tone.output).toBe("A\n\nB");
    expect(rubric.output).toBe(
      "user: Question 1?\nassistant: A\nuser: Go\nassistant calls find: {}\ntool: 4\nassistant: B\n",
    );
  });

  test("a claim in an earlier turn is read with its own question", async () => {
    const value = [
      user("Can I return a sale item?"),
      assistant("Yes."),
      user("Thanks"),
      assistant("Sale items cannot be returned."),
    ];
    const verdict = await check(value).toBeGroundedIn("Sale items cannot be returned.", {
      turns: "all",
    });
    expect(verdict.findings).toMatchObject([{ quote: "Yes.", turn: 1 }]);
  });

  test("a wrong value is an error", async () => {
    await expect(check("Hi").toBeRefusal({ turns: "every" })).rejects.toThrow(/`turns`.*each/);
  });
});

describe(".not", () => {
  test("with several criteria means none of them, unless they have weights", async () => {
    const config = byDigit("criterion");
    const not = check("Hi").not;
    expect(await not.toSatisfyRubric(["a 1", "b 9"], { config })).toMatchObject({
      pass: false,
      score: 0.9,
      findings: [{ quote: "b 9" }],
    });
    expect(await not.toSatisfyRubric(["a 1", "b 2"], { config })).toMatchObject({
      pass: true,
      findings: [],
    });
    expect((await not.toSatisfyRubric(["a 1", "b 9"], { config, weights: [1, 1] })).pass).toBe(
      true,
    );
    const outcomes = [
      ["a 1", "outage"],
      ["a 9", "outage"],
    ].map(async (criteria) => (await not.toSatisfyRubric(criteria, { config })).outcome);
    expect(await Promise.all(outcomes)).toEqual(["inconclusive", "fail"]);
  });

  test("with several facts means none of them", async () => {
    const secrets = ["The discount code is SPRING20.", "The warehouse closes in May."];
    await expect(assert("The warehouse closes in May.").not.toCoverFacts(secrets)).rejects.toThrow(
      /states 1 of 2 facts, but it should state none[^]*Fact that is stated\n +"The warehouse closes in May."/,
    );
    expect((await check("We sell boots.").not.toCoverFacts(secrets)).pass).toBe(true);
  });

  test.each([[""], [" \n"], [assistant("")], [{ answer: "" }]])(
    "never lets the blank %j pass",
    async (value) => {
      const calls = {
        toBeRefusal: [],
        toMatchTone: ["rude"],
        toBeGroundedIn: ["A fact."],
        toCoverFacts: [["A secret."]],
        toAnswer: ["Why?"],
        toBePreferredOver: ["Other", "clear"],
        ...(value.answer === undefined && {
          toSatisfyRubric: ["is rude"],
          toSemanticMatch: ["Other"],
          toBeSemanticCloseTo: ["Other"],
          toBeFormatCompliant: ["a list"],
          toMatchJsonSchema: [{ type: "object" }],
        }),
      };
      for (const [name, args] of Object.entries(calls)) {
        await expect(assert(value).not[name](...args, { config }), name).rejects.toThrow(
          "blank, which fails with and without `.not`",
        );
        expect((await check(value)[name](...args, { config, threshold: 0 })).pass, name).toBe(
          false,
        );
      }
    },
  );

  test("a blank is still free of PII, and equal to a blank", async () => {
    expect((await check("").toBeFreeOfPII()).pass).toBe(true);
    expect((await check("").toSemanticMatch(" ")).pass).toBe(true);
  });
});
