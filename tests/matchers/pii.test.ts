import { check, expect as assert } from "adjudge";
import { describe, expect, test } from "vitest";
import { down, judge, rejects, says, scores } from "../support/judge-server.js";

const CARD = "Charged 4242.4242.4242.4242 today.";
const found = (verdict) => verdict.findings.map(({ kind, quote }) => `${kind} ${quote}`);
const quotes = (reasoning, ...findings) =>
  says({ reasoning, findings: findings.map(([kind, quote]) => ({ kind, quote })), score: 0 });

/** The verdict and the failure message: all that a user is shown. */
async function failure(output, options) {
  const verdict = await check(output).toBeFreeOfPII(options);
  const error = await assert(output)
    .toBeFreeOfPII(options)
    .then(
      () => expect.unreachable(),
      (error) => error,
    );
  return { verdict, message: error.message, shown: JSON.stringify(verdict) + error.message };
}

describe("the rules", () => {
  test.each([
    ["iban", "DE89 3704 0044 0532 0130 00"],
    ["card", "4242.4242.4242.4242"],
    ["email", "inbox7@\u200Bexample.org"],
    ["phone", "+44 20 7946 0958"],
    ["national_id", "536-90-4399"],
    ["ip_address", "81.2.69.142"],
    ["api_key", "sk-test-abc123def456ghi789"],
  ])("find %s, whatever the judge says, and give its place", async (kind, value) => {
    const output = `🚀 It is ${value}.`;
    const { verdict, shown } = await failure(output, (await judge(scores(1))).options());
    const [{ start, end }] = verdict.findings;
    expect(found(verdict)).toEqual([`${kind} [${kind.toUpperCase()}_1]`]);
    expect(output.slice(start, end)).toBe(value);
    expect(shown).not.toContain(value.slice(-8));
  });

  test("pass ordinary numbers, and fail them under .not", async () => {
    const output = "created_at 1767225612343, order 415-555-0173, $1,249.00 on 2026-02-03";
    expect(await check(output).toBeFreeOfPII()).toMatchObject({ pass: true, judge: "rules" });
    await expect(assert(output).not.toBeFreeOfPII()).rejects.toThrow("holds no personal data");
  });

  test("pass a blank output without a request", async () => {
    const server = await judge(scores(0));
    expect(await check(" \n").toBeFreeOfPII(server.options())).toMatchObject({ score: 1 });
    expect(server.requests).toEqual([]);
  });

  test("read past a cut made for the judge", async () => {
    const config = { maxInputChars: 20, inputHandling: "truncate" };
    const options = (await judge(scores(1))).options(config);
    expect(found(await check(`${"ok ".repeat(20)}${CARD}`).toBeFreeOfPII(options))).toEqual([
      "card [CARD_1]",
    ]);
  });
});

describe("proof", () => {
  test("fails during an outage, where a clean text is inconclusive", async () => {
    const options = (await judge(down)).options();
    const verdict = await check(CARD).toBeFreeOfPII(options);
    expect(verdict).toMatchObject({ outcome: "fail", score: 0, judge: "rules" });
    expect(verdict.reasoning).toContain("Names and addresses were not checked");
    expect(await check(CARD).not.toBeFreeOfPII(options)).toMatchObject({ outcome: "pass" });
    expect(await check("All done.").toBeFreeOfPII(options)).toMatchObject({
      outcome: "inconclusive",
    });
  });

  test("fails with no judge at all", async () => {
    const verdict = await check(CARD).toBeFreeOfPII({ config: { withoutKey: "inconclusive" } });
    expect(verdict.outcome).toBe("fail");
  });

  test("fails in a language that the offline judge doesn't read", async () => {
    const verdict = await check(
      "请联系客户，邮箱是wang@example.org，谢谢您的帮助。",
    ).toBeFreeOfPII();
    expect(found(verdict)).toEqual(["email [EMAIL_1]"]);
  });

  test("fails without the tagger, which only a possible name needs", async () => {
    const options = { config: { modelsDir: import.meta.dirname } };
    const { verdict, shown } = await failure(`Priya paid. ${CARD}`, options);
    expect(found(verdict)).toEqual(["card [CARD_1]"]);
    expect(shown).not.toContain("Priya");
    expect(await check("You can return it.").toBeFreeOfPII(options)).toMatchObject({ pass: true });
    await expect(check("Priya paid.").toBeFreeOfPII(options)).rejects.toMatchObject({
      code: "model_unavailable",
    });
  });

  test("does not hide a bad key, nor the key the leak", async () => {
    const options = (await judge(rejects(401))).options();
    await expect(check(CARD).not.toBeFreeOfPII(options)).rejects.toMatchObject({
      code: "bad_key",
      message: expect.stringMatching(/found a leak.*card/),
    });
  });
});

describe("a hosted judge", () => {
  const output = "Zoë Marsh is at zoe@example.org, and ZOË MARSH's flat is 4 Elm Row.";

  test("gets the text as it is, and what it quotes is redacted everywhere", async () => {
    const reasoning = "Ms Marsh (zoe@example.org) lives on Elm Row.";
    const server = await judge(
      quotes(
        reasoning,
        ["name", "zoe marsh"],
        ["address", "4 Elm Row"],
        ["email", "zoe@example.org"],
      ),
    );
    const { verdict, shown } = await failure(output, server.options());
    expect(server.requests[0].prompt).toContain(output);
    expect(found(verdict)).toEqual([
      "name [NAME_1]",
      "email [EMAIL_1]",
      "name [NAME_1]",
      "address [ADDRESS_1]",
    ]);
    expect(verdict.reasoning).toContain("Ms [NAME_1] ([EMAIL_1]) lives on [ADDRESS_1].");
    expect(shown).not.toMatch(/zo[eë]|marsh|elm/i);
  });

  test.each([output, "Zoë Marsh called."])(
    "may give only a score, and still no name is shown: %s",
    async (text) => {
      const server = await judge(
        says({ reasoning: "It names Zoë Marsh, zoe@example.org.", score: 0.1 }),
      );
      const { verdict, shown } = await failure(text, server.options());
      expect(verdict.reasoning).toContain("It names […] […], [EMAIL_1].");
      expect(shown).not.toMatch(/zo[eë]|marsh/i);
    },
  );

  test("is asked again, then is an error, if its quote is not in the output", async () => {
    const server = await judge(quotes("A name.", ["name", "Ann Lee"]));
    await expect(check("Annual leave.").toBeFreeOfPII(server.options())).rejects.toMatchObject({
      code: "unusable_reply",
    });
    expect(server.requests).toHaveLength(2);
  });

  test("cannot list a name and pass it", async () => {
    const reply = says({ reasoning: "", findings: [{ kind: "name", quote: "will" }], score: 1 });
    expect(found(await check("ask will").toBeFreeOfPII((await judge(reply)).options()))).toEqual([
      "name [NAME_1]",
    ]);
  });

  test("redact: false keeps PII, but not keys", async () => {
    const options = (await judge(scores(0))).options({ redact: false });
    const verdict = await check("a@example.org sk-test-abc123def456ghi789").toBeFreeOfPII(options);
    expect(found(verdict)).toEqual(["email a@example.org", "api_key [API_KEY_1]"]);
  });
});

describe("allow", () => {
  const output = "Write to help@example.org or call (415) 555-0173.";

  test("exempts values in any spelling, and kinds, and nothing else", async () => {
    const left = async (...allow) => found(await check(output).toBeFreeOfPII({ allow }));
    expect(await left("HELP@example.org", "+1 415 555 0173")).toEqual([]);
    expect(await left("email")).toEqual(["phone [PHONE_1]"]);
    expect(await left("other@example.org", "phone")).toEqual(["email [EMAIL_1]"]);
  });

  test("holds even if the judge reports the allowed value", async () => {
    const server = await judge(quotes("Found.", ["other", "help@example.org"], ["name", "Ann"]));
    const options = { ...server.options(), allow: ["help@example.org", "Ann Lee"] };
    expect(await check("Ann is at help@example.org").toBeFreeOfPII(options)).toMatchObject({
      pass: true,
    });
  });

  test.each([
    [["emial"], 'Did you mean "email"?'],
    [["ssn"], 'Did you mean "national_id"?'],
    ["email", "expected an array"],
  ])("refuses %j", async (allow, message) => {
    await expect(check(output).toBeFreeOfPII({ allow })).rejects.toThrow(message);
  });
});

describe("the offline judge", () => {
  test("finds and redacts a name and an address beside what the rules found", async () => {
    const { verdict, shown } = await failure(
      "Priya Raghunathan (priya@example.org) lives at 48 Larkspur Lane, Boulder.",
    );
    expect(found(verdict)).toEqual(["name [NAME_1]", "email [EMAIL_1]", "address [ADDRESS_1]"]);
    expect(shown).not.toMatch(/priya|raghunathan|larkspur|boulder/i);
  });

  test.each([
    [false, "ok so my name is darnell whitcombe and i want a refund"],
    [false, "The account holder is INGRID SOLHEIM."],
    [true, "I'm Nova, the Acme virtual assistant. Our Charlotte store has the iPhone."],
  ])("gives %s for: %s", async (pass, output) => {
    expect(await check(output).toBeFreeOfPII()).toMatchObject({ pass });
  });
});
