import { check, expect as assert } from "adjudge";
import { expect, test } from "vitest";

const [RETURNS, SHIPPING, SUPPORT] = [
  "Unopened items may be returned within 30 days of delivery.",
  "Standard shipping costs $5 and takes four days.",
  "The support team answers by email on weekdays.",
];
const TEXTS = [RETURNS, SHIPPING, SUPPORT];
const faults = async (output, passages = TEXTS) =>
  (await check(output).toCiteSources(passages)).findings.map(({ kind }) => kind);

test.each([
  ["Good question! You can return unopened items within 30 days [1]. Shipping is $5 [2].", []],
  ["Standard shipping is $5. It takes four days. [2]\n\nLet me know if you need more!", []],
  ["Shipping costs $5, and unopened items can be returned within 30 days [1][2].", []],
  ["- Returns: 30 days for unopened items [1]\n- Shipping: $5 [2]", []],
  ["Shipping costs $5 [2], and support answers on weekdays [3].", []],
  ["Shipping costs $5 [3], and support answers on weekdays [2].", ["citation", "citation"]],
  ["You can return unopened items within 30 days [2]. Shipping is $5 [1].", ["claim", "claim"]],
  ["Standard shipping costs $7 [2].", ["claim"]],
  ["Standard shipping costs $5 [2]. Unopened items may be returned within 30 days.", ["uncited"]],
  ["Standard shipping costs $5.\n\nIt takes four days [2].", ["uncited"]],
  ["Standard shipping costs $5 [2][3].", ["citation"]],
  ["Standard shipping costs $5 [4].", ["citation"]],
  ["Don't worry about it [1].", ["claim"]],
])("%j has the faults %j", async (output, expected) => {
  expect(await faults(output)).toEqual(expected);
});

test("a failure quotes the output as given, and the passage under its own number", async () => {
  const output = "Support answers on weekdays [3]. Per [2], standard shipping costs $7.";
  const error = await assert(output)
    .toCiteSources(TEXTS)
    .catch((thrown) => thrown);
  expect(error.message).toContain("1 claim is not supported by what it cites.");
  expect(error.message).toContain(
    'It cites 2, so that is its context. The claim says "$7" where the context says "$5".',
  );
  const [{ start, end, quote, evidence }] = error.verdict.findings;
  expect([output.slice(start, end), quote]).toEqual(Array(2).fill("standard shipping costs $7."));
  expect(evidence).toMatchObject({ passage: 1, quote: SHIPPING });
});

test("small talk needs no citation", async () => {
  expect(await check("Thanks for asking!").toCiteSources(TEXTS)).toMatchObject({
    pass: true,
    noClaims: true,
  });
});
