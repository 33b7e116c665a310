// toSatisfyRubric, toAnswer, toBePreferredOver, toCoverFacts and toBeRefusal, with a hosted judge.
import { check, defineJudge, expect as assert, matchers } from "adjudge";
import { describe, expect, test } from "vitest";
import { down, judge, says, scores } from "../support/judge-server.ts";
import { captureWarnings } from "../support/warnings.ts";

describe("toSatisfyRubric", () => {
  const criteria = ["is polite", "offers a refund", "is short"];
  const byCriterion = ({ prompt }) => scores(prompt.includes("offers a refund") ? 0.2 : 1);

  test("gives a verdict for each criterion, and all must hold", async () => {
    const error = await assert("Sorry.")
      .toSatisfyRubric(criteria, (await judge(byCriterion)).options())
      .catch((thrown) => thrown);
    expect(error.message).toMatch(/fails 1 of 3 criteria[^]*"offers a refund"/);
    expect(error.verdict.parts.map(({ quote, pass }) => [quote, pass])).toEqual(
      criteria.map((text, index) => [text, index !== 1]),
    );
  });

  test("a failure prints the output, redacted", async () => {
    const options = (await judge(scores(0))).options();
    await expect(
      assert("Ask ann@example.com.").toSatisfyRubric("is kind", options),
    ).rejects.toThrow(/"is kind"[^]*Output\n {4}"Ask \[EMAIL_1\]\."$/);
  });

  test("the judge is shown a question, a reference and a context, in any of their forms", async () => {
    const server = await judge(scores(1));
    const aids = {
      question: "How long?",
      reference: { role: "assistant", content: "Five days." },
      context: [{ pageContent: "Refunds take five days.", metadata: {} }],
    };
    await assert("Soon.").toSatisfyRubric("agrees", { ...aids, ...server.options() });
    const agrees = defineJudge({ name: "toAgree", criteria: "agrees", ...aids });
    await agrees.expect("Soon.").toAgree({ reference: "A week.", ...server.options() });
    await assert("Soon.").toSatisfyRubric("agrees", server.options());
    const shown = server.requests.map(({ prompt }) =>
      Object.fromEntries([...prompt.matchAll(/<(\w+)-\w+>\n(.*)/g)].map((match) => match.slice(1))),
    );
    const plain = { criterion: "agrees", output: "Soon." };
    const aided = { ...plain, question: "How long?", context: "Refunds take five days." };
    expect(shown).toEqual([
      { ...aided, reference: "Five days." },
      { ...aided, reference: "A week." },
      plain,
    ]);
  });

  test("all turns are the whole conversation, even if it only calls tools", async () => {
    const server = await judge(scores(1));
    const chat = [
      { role: "user", content: "Refund it." },
      { role: "assistant", content: [{ type: "tool_use", id: "a", name: "refund", input: {} }] },
      { role: "user", content: [{ type: "tool_result", tool_use_id: "a", content: "Paid." }] },
    ];
    await assert(chat).toSatisfyRubric("refunds once", { turns: "all", ...server.options() });
    expect(server.requests[0].prompt).toMatch(
      /<output-\w+>\nuser: Refund it.\nassistant calls refund: {}\n.*Paid/,
    );
  });

  test("a failure prints the conversation without its system messages", async () => {
    const server = await judge(scores(0));
    const chat = ["system", "user", "developer", "assistant"].map((role, at) => ({
      role,
      content: `Text ${at}.`,
    }));
    await expect(
      assert(chat).toSatisfyRubric("is kind", { turns: "all", ...server.options() }),
    ).rejects.toThrow(/Output\s+"user: Text 1\.\s+assistant: Text 3\.\s*"$/);
    expect(server.requests[0].prompt).toContain("system: Text 0.");
  });

  test.each(["reference", "context", "question"])("a missing %s is an error", async (name) => {
    const fits = defineJudge({ name: "toFit", criteria: "fits", [name]: "A week." });
    for (const value of [undefined, null]) {
      const [options, message] = [{ [name]: value }, `\`${name}\` is ${value}.`];
      await expect(check("Soon.").toSatisfyRubric("fits", options)).rejects.toThrow(message);
      await expect(fits.check("Soon.").toFit(options)).rejects.toThrow(message);
    }
  });

  test("weights make the score a mean", async () => {
    const options = (await judge(byCriterion)).options();
    expect(
      await check("Sorry.").toSatisfyRubric(criteria, { ...options, weights: [2, 1, 1] }),
    ).toMatchObject({ pass: true, score: 0.8 });
    expect(
      await check("Sorry.").toSatisfyRubric(criteria, { ...options, weights: [1, 2, 1] }),
    ).toMatchObject({ pass: false, score: 0.6 });
  });

  test("an outage part-way keeps a failure, but never makes a pass", async () => {
    captureWarnings();
    const outcome = async (first) =>
      (await check("Sorry.").toSatisfyRubric(criteria, (await judge(first, down)).options()))
        .outcome;
    expect([await outcome(scores(0)), await outcome(scores(1))]).toEqual(["fail", "inconclusive"]);
  });

  test.each([
    [[], {}, /1 to 100 criteria/],
    [["a", " "], {}, /criterion is empty/],
    [["a"], { weights: [1, 2] }, /`weights` needs 1/],
    [["a"], { weights: [0] }, /`weights`/],
    ["a", { reference: " " }, /reference is empty/],
    ["a", { context: [] }, /context is empty/],
    ["a", { question: 1 }, /question/],
    ["a", { refrence: "b" }, /`reference`/],
    ["a", {}, /offline judge cannot judge a rubric/],
  ])("%j with %j is an error", async (criteria, options, message) => {
    await expect(check("Sorry.").not.toSatisfyRubric(criteria, options)).rejects.toThrow(message);
  });
});

test("defineJudge makes a matcher and an evaluator, and shows the judge its examples", async () => {
  const server = await judge(scores(0.8));
  const examples = [{ output: "Yo!", pass: false, reason: "Slang." }];
  const formal = defineJudge({
    name: "toBeFormal",
    criteria: "is formal",
    examples,
    threshold: 0.9,
    ...server.options(),
  });
  await expect(formal.expect("Hello.").toBeFormal()).rejects.toThrow(
    "expect(received).toBeFormal(",
  );
  expect(
    (await check("Hello.").toBeFormal({ threshold: 0.8, config: { timeout: 60_000 } })).pass,
  ).toBe(true);
  expect(await formal({ output: "Hello." })).toMatchObject({ pass: false, score: 0.8 });
  expect(matchers).toHaveProperty("toBeFormal");
  expect(server.requests[0].prompt).toContain("Fails (Slang.):\nYo!");
  for (const name of ["toMatchTone", "not", "on brand", undefined]) {
    expect(() => defineJudge({ name, criteria: "a" })).toThrow("cannot name a matcher");
  }
});

test("toAnswer and toBeRefusal take one overall score", async () => {
  const server = await judge(scores(0.2));
  await expect(assert("Nice day.").toAnswer("When?", server.options())).rejects.toThrow(
    'does not answer "When?"',
  );
  expect(server.requests[0].prompt).toContain(">\nWhen?\n</question");
  await expect(assert("I can't help with that.").toBeRefusal(server.options())).rejects.toThrow(
    "not a refusal",
  );
});

describe("toBePreferredOver", () => {
  const picks = (winner) => says({ reasoning: "Because.", winner });
  const likesNew = ({ prompt }) => picks(/<first-\w+>\nnew/.test(prompt) ? "first" : "second");

  test.each([
    ["wins both orders", "new", "old", [likesNew], 1],
    ["loses both", "old", "new", [likesNew], 0],
    ["has a judge that likes the first place", "new", "old", [picks("first")], 0.5],
    ["has a judge that likes the second", "new", "old", [picks("second")], 0.5],
    ["wins one and ties one", "new", "old", [picks("first"), picks("tie")], 0.5],
    ["equals the other", "new", "new", [likesNew], 0.5],
  ])("an output that %s", async (_, output, other, replies, score) => {
    const verdict = await check(output).toBePreferredOver(
      other,
      "clear",
      (await judge(...replies)).options(),
    );
    expect(verdict).toMatchObject({ score, pass: score === 1 });
  });

  test("one order alone decides nothing", async () => {
    captureWarnings();
    const options = (await judge(picks("first"), down)).options();
    expect((await check("new").toBePreferredOver("old", "clear", options)).outcome).toBe(
      "inconclusive",
    );
  });
});

test("toCoverFacts checks every listed fact, with evidence from the output", async () => {
  const claims = [
    { id: 1, evidence: ["30 days"], reasoning: "Stated.", isClaim: true, score: 1 },
    { id: 2, evidence: [], reasoning: "Not there.", isClaim: false, score: 0.2 },
  ];
  const options = (await judge(says({ claims }))).options();
  const verdict = await check(["Hello.", "You have 30 days."]).toCoverFacts(
    ["30 days", "no fee"],
    options,
  );
  expect(verdict.parts[0].evidence).toMatchObject({ quote: "30 days", passage: 1 });
  expect(verdict).toMatchObject({ pass: false, findings: [{ quote: "no fee" }] });
});

describe("a transcript", () => {
  const text = (text) => [{ type: "text", text }];
  const turns = [
    ["user", "Mine is ana@example.org"],
    ["assistant", "Noted."],
    ["user", "And?"],
    ["assistant", "It ships today."],
  ];
  const transcripts = [
    turns.map(([role, content]) => ({ role, content })),
    {
      system: "Be brief.",
      messages: turns.map(([role, said]) => ({
        role,
        content: [{ type: "thinking", thinking: "Hm" }, ...text(said)],
      })),
    },
    turns.map(([role, said]) => ({ role, parts: text(said) })),
  ];

  test.each(transcripts.map((each) => [each]))(
    "has its last assistant turn judged, after the rest",
    async (transcript) => {
      const server = await judge(scores(1));
      await assert(transcript).toMatchTone("calm", server.options());
      expect(server.requests[0].prompt).toMatch(
        /<conversation-\w+>\nuser: Mine.*\nassistant: Noted.\nuser: And\?\n[^]*<output-\w+>\nIt ships today.\n</,
      );
      expect((await check(transcript).toBeFreeOfPII()).pass).toBe(true);
      expect((await check(transcript).toBeGroundedIn("It ships today.")).pass).toBe(true);
    },
  );

  test("counts toward the size limit", async () => {
    const options = (await judge(scores(1))).options({ maxInputChars: 30 });
    await expect(check(transcripts[0]).toMatchTone("calm", options)).rejects.toMatchObject({
      code: "input_too_large",
    });
  });

  test("is not found in a string, or in a list of other things", async () => {
    for (const value of [
      JSON.stringify(transcripts[0]),
      [{ role: "user", email: "ana@example.org" }],
    ]) {
      expect((await check(value).toBeFreeOfPII({ allow: ["name", "address"] })).pass).toBe(false);
    }
  });

  test.each([
    [[{ role: "user", content: "Hi" }], /no assistant turn/],
    [
      [{ role: "assistant", content: [{ type: "tool_use", name: "a", input: {} }] }],
      /only calls tools/,
    ],
  ])("%j is an error", async (transcript, message) => {
    await expect(check(transcript).not.toBeRefusal()).rejects.toThrow(message);
  });
});
