import { check, expect as assert } from "adjudge";
import { expect, test } from "vitest";
import { down, judge, says } from "../support/judge-server.ts";
import { captureWarnings } from "../support/warnings.ts";

const POLICY = ["Shipping costs $5.", "Returns\nUnopened items may be returned within 30 days."];
const REPLY = "Hi 🚀! Shipping costs $5. You can return opened items within 60 days.";

const ruling = (id, score, evidence = [], reasoning = "Stated.") => ({
  id,
  evidence,
  reasoning,
  isClaim: true,
  score,
});
const greeting = { ...ruling(1, 0), isClaim: false };
const shipping = ruling(2, 1, ["shipping costs $5"]);
const rules = (...claims) => says({ claims });

test("gives a verdict for each claim, and quotes the user's own texts", async () => {
  const returns = ruling(
    3,
    0.08,
    ["Unopened items may be returned within 30 days."],
    "It is 30 days, unopened.",
  );
  const server = await judge(rules(greeting, shipping, returns));
  const options = { ...server.options(), threshold: 0.9 };
  const error = await assert(REPLY)
    .toBeGroundedIn(POLICY, options)
    .catch((thrown) => thrown);
  expect(error.message).toMatchInlineSnapshot(`
    "expect(received).toBeGroundedIn(context)

    1 of 2 claims is not supported by the context.

      Score      0.08 (weakest claim)
      Threshold  0.90 (inline option)
      Judge      gpt-5.4-mini

      Unsupported claim (sentence 3)
        "You can return opened items within 60 days."
      Nearest evidence (passage 2, line 2)
        "Unopened items may be returned within 30 days."
      Judge's reason
        It is 30 days, unopened."
  `);
  const { parts, findings } = error.verdict;
  expect(parts.map((part) => part.pass)).toEqual([true, false]);
  expect(findings).toEqual([parts[1]]);
  for (const { quote, start, end, evidence } of parts) {
    expect(REPLY.slice(start, end)).toBe(quote);
    expect(POLICY[evidence.passage].slice(evidence.start, evidence.end)).toBe(evidence.quote);
  }
});

test.each([
  [["Opened items may be returned within 60 days."]],
  [["Unopened items may be returned within 60 days."]],
  [["Shipping costs $5.", "Opened items are welcome."]],
  [[]],
  [["..."]],
  [["be"]],
])("support from the evidence %j doesn't count", async (evidence) => {
  const server = await judge(rules(greeting, shipping, ruling(3, 1, evidence)));
  const verdict = await check(REPLY).toBeGroundedIn(POLICY, server.options());
  expect(verdict).toMatchObject({
    pass: false,
    score: 0,
    reasoning: expect.stringContaining("evidence"),
  });
});

test.each([
  [rules(greeting, shipping), /skips sentence 3/],
  [rules(), /skips sentence 1/],
  [says({ reasoning: "Fine.", score: 1 }), /no JSON verdict/],
])("a judge that skips part of the output gives no verdict", async (reply, cause) => {
  await expect(check(REPLY).toBeGroundedIn(POLICY, (await judge(reply)).options())).rejects.toThrow(
    cause,
  );
});

test("a sentence with a figure is a claim, whatever the judge calls it", async () => {
  const options = (await judge(rules(greeting))).options();
  expect((await check("Returns take 90 days.").toBeGroundedIn(POLICY, options)).pass).toBe(false);
});

test("an output with no claims passes, and says so", async () => {
  const verdict = await assert("Hello!").toBeGroundedIn(
    POLICY,
    (await judge(rules(greeting))).options(),
  );
  expect(verdict.reasoning).toContain("no claims");
});

const LONG = `${"Shipping costs $5. ".repeat(24)}Gift wrap is free.`;
function byContent({ prompt }) {
  const sentences = [...prompt.matchAll(/<sentence-(\d+)-\w+>\n(.*)/g)];
  return rules(
    ...sentences.map(([, id, text]) =>
      ruling(Number(id), text.includes("$5") ? 1 : 0.2, [POLICY[0]]),
    ),
  );
}

test("one unsupported claim fails a long output", async () => {
  const verdict = await check(LONG).toBeGroundedIn(POLICY, (await judge(byContent)).options());
  expect(verdict.parts).toHaveLength(25);
  expect(verdict).toMatchObject({ pass: false, findings: [{ quote: "Gift wrap is free." }] });
});

test("an outage part-way keeps a failure already found, but never makes a pass", async () => {
  captureWarnings();
  const partly = (request) =>
    request.prompt.includes("<sentence-10-") ? byContent(request) : down;
  const outcome = async (output) =>
    (await check(output).toBeGroundedIn(POLICY, (await judge(partly)).options())).outcome;
  expect(await outcome(`Gift wrap is free. ${LONG}`)).toBe("fail");
  expect(await outcome(LONG)).toBe("inconclusive");
  const forbidding = async (fact) => {
    const facts = [fact, ...Array(10).fill("Gift wrap is free.")];
    return (await check(POLICY[0]).not.toCoverFacts(facts, (await judge(partly)).options()))
      .outcome;
  };
  expect(await forbidding(POLICY[0])).toBe("fail");
  expect(await forbidding("Bags are free.")).toBe("inconclusive");
});

test("a long output's requests start alike, run side by side, and grow linearly", async () => {
  const sent = async (rows) => {
    const output = `| Parcel | Fee |\n|-|-|\n${"| A parcel of the usual size and weight | $5 |\n".repeat(rows)}`;
    let release;
    const together = new Promise((resolve) => (release = resolve));
    const server = await judge(async (request) => {
      if (server.requests.length === 3) release();
      await together;
      return byContent(request);
    });
    expect((await check(output).toBeGroundedIn(POLICY, server.options())).parts).toHaveLength(rows);
    const prompts = server.requests.map(({ body, prompt }) => body.messages[0].content + prompt);
    const starts = prompts.map((prompt) => prompt.slice(0, prompt.indexOf("</passage-2-")));
    expect(new Set(starts).size).toBe(1);
    for (const prompt of prompts) expect(prompt).toMatch(/Parcel.*Fee/);
    return prompts.join("").length;
  };
  const [short, long] = [await sent(250), await sent(500)];
  expect(long / short).toBeLessThan(2.05);
  expect(long).toBeLessThan(250_000);
});

test("PII goes to the judge whole, and comes back redacted", async () => {
  const output = "Write to ana@example.org.";
  const server = await judge(rules(ruling(1, 0, [], "ana@example.org is not there.")));
  const error = await assert(output)
    .toBeGroundedIn(POLICY, server.options())
    .catch((thrown) => thrown);
  expect(server.requests[0].prompt).toContain(output);
  expect(error.message + JSON.stringify(error.verdict)).not.toContain("ana@");
  expect(error.verdict.findings[0]).toMatchObject({
    quote: "Write to [EMAIL_1].",
    reason: "[EMAIL_1] is not there.",
  });
  expect(
    (await check(output).toBeGroundedIn(POLICY, server.options({ redact: false }))).findings[0]
      .quote,
  ).toBe(output);
});
