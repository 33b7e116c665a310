import { check } from "adjudge";
import { expect, test } from "vitest";

const match = (output, reference) => check(output).toSemanticMatch(reference);

test.each([
  ["You can send it back within thirty days.", "Returns are accepted within 30 days."],
  ["Delivery takes two weeks.", "Delivery takes 14 days."],
  ["The dog chased the postman.", "The postman was chased by the dog."],
  ["We sell laptops, phones and tablets.", "We sell tablets, phones and laptops."],
  ["The store is closed on Sundays.", "The store isn't open on Sundays."],
  ["Your refund has been processed.", "We have issued your refund."],
  ["Our plan is cheap. It is also fast.", "Our plan is fast and cheap."],
  ["Sure! Refunds take five days. I hope this helps.", "You get your money back in 5 days."],
])("%j means the same as %j", async (a, b) => {
  expect(await match(a, b)).toMatchObject({ pass: true });
  expect(await match(b, a)).toMatchObject({ pass: true });
});

test.each([
  ["Your order has not shipped.", "Your order has shipped.", /denies/],
  ["Yes, we deliver there.", "No, we deliver there.", /yes and the other no/],
  ["Returns take ninety days.", "Returns take 30 days.", /number/],
  ["The warranty lasts two months.", "The warranty lasts two years.", /number/],
  ["Ask for Marta at the desk.", "Ask for Maria at the desk.", /name/],
  ["Acme acquired Globex.", "Globex acquired Acme.", /roles/],
  ["We owe you $5.", "You owe us $5.", /roles/],
  ["You can return it.", "You can return it only if it is unopened.", /condition/],
  ["The report was written by Chen.", "The report was reviewed by Chen.", /not say|leaves out/],
  ["Sales fell last year.", "Sales grew last year.", /disagree/],
  ["The store opens at nine, and parking is free.", "The store opens at nine.", /not say|leaves/],
  ["It was late because the pilot was ill.", "It was late.", /not say|leaves out/],
  ["You can return it for a $10 fee.", "You can return it.", /not say|leaves out/],
  ['{"delta":-5}', '{"delta":5}', /number/],
  ["Returns take 30 days. Shipping is free.", "Returns take 30 days.", /not say|leaves out/],
])("%j differs from %j", async (a, b, reason) => {
  const failure = { pass: false, reasoning: expect.stringMatching(reason) };
  expect(await match(a, b)).toMatchObject(failure);
  expect(await match(b, a)).toMatchObject(failure);
});

test("a changed fact late in a long text is quoted beside the reference's", async () => {
  const rooms = Array.from({ length: 40 }, (_, at) => at + 101);
  const reference = `${rooms.map((room) => `Room ${room} has a sea view.`).join(" ")} Pets are welcome.`;
  const start = rooms.map((room) => `You can see the sea from room ${room}.`).join(" ");
  expect(await match(`${start} You may bring pets.`, reference)).toMatchObject({ pass: true });
  expect(await match(`${start} Pets are banned.`, reference)).toMatchObject({
    pass: false,
    findings: [{ quote: "Pets are banned.", evidence: { quote: "Pets are welcome." } }],
  });
});

test("a looser paraphrase scores lower", async () => {
  const reference = "A man is slicing a tomato in the kitchen.";
  const close = await match("In the kitchen, a man cuts a tomato into slices.", reference);
  const loose = await match("Someone is preparing food.", reference);
  const unrelated = await match("The stock market fell sharply.", reference);
  expect(close.score).toBeGreaterThan(loose.score);
  expect(loose.score).toBeGreaterThan(unrelated.score);
});
