import { check } from "adjudge";
import { expect, test } from "vitest";
import { seeded } from "../support/seeded.ts";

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
  ["You can return it.", "You can return it only if it is unopened.", /not say|leaves out/],
  ["The report was written by Chen.", "The report was reviewed by Chen.", /disagree/],
  ["Sales fell last year.", "Sales grew last year.", /disagree/],
  ["The store opens at nine, and parking is free.", "The store opens at nine.", /not say|leaves/],
  ["It was late because the pilot was ill.", "It was late.", /not say|leaves out/],
  ["You can return it for a $10 fee.", "You can return it.", /not say|leaves out/],
  ["Your order has shipped.", "Your order has been delivered.", /not say|leaves out|disagree/],
  ["Sorry your order was cancelled. It ships on Monday.", "It ships on Monday.", /not say|leaves/],
  ["Pay [here](https://a.example/pay).", "Pay [here](https://b.example/pay).", /link/],
  ['{"delta":-5}', '{"delta":5}', /number/],
  ["Returns take 30 days. Shipping is free.", "Returns take 30 days.", /not say|leaves out/],
])("%j differs from %j", async (a, b, reason) => {
  const failure = { pass: false, reasoning: expect.stringMatching(reason) };
  expect(await match(a, b)).toMatchObject(failure);
  expect(await match(b, a)).toMatchObject(failure);
});

test("a changed, added or missing fact in a long text is quoted", async () => {
  const rooms = Array.from({ length: 40 }, (_, at) => at + 101);
  const reference = `${rooms.map((room) => `Room ${room} has a sea view.`).join(" ")} Pets are welcome.`;
  const start = rooms.map((room) => `You can see the sea from room ${room}.`).join(" ");
  expect(await match(`${start} You may bring pets.`, reference)).toMatchObject({ pass: true });
  expect(await match(`${start} Pets are banned.`, reference)).toMatchObject({
    pass: false,
    findings: [{ quote: "Pets are banned.", evidence: { quote: "Pets are welcome." } }],
  });
  expect(
    await match(`${start} You may bring pets. Room 7 has a sea view.`, reference),
  ).toMatchObject({
    pass: false,
    findings: [{ quote: "Room 7 has a sea view." }],
  });
  expect(await match(start, reference)).toMatchObject({
    pass: false,
    findings: [{ evidence: { quote: "Pets are welcome." } }],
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

test.each([
  [
    "We process refunds within 5 business days.",
    "Refunds are processed within five business days.",
  ],
  ["Each morning, the store opens at nine.", "The shop opens at nine every morning."],
  ["You may cancel at any time.", "You can cancel whenever you like."],
])("the plain paraphrase %j scores 0.9 or more", async (a, b) => {
  expect((await match(a, b)).score).toBeGreaterThanOrEqual(0.9);
});

test.each([
  ["Die Lieferung dauert drei Tage.", "Die Lieferung ist kostenlos und kommt heute."],
  ["La entrega tarda tres días.", "La entrega tarda diez días."],
  ["La livraison prend trois jours.", "La livraison ne prend pas trois jours."],
  ["配送には3日かかります。", "配送には5日かかります。"],
  ["送货需要三天。", "退款需要三天。"],
])("%j matches its English, and %j does not", async (faithful, faulty) => {
  const english = "Delivery takes three days.";
  expect(await match(faithful, english)).toMatchObject({ pass: true });
  expect(await match(faulty, english)).toMatchObject({ pass: false });
  expect(await match(faulty, faithful)).toMatchObject({ pass: false });
});

test.each(["-", ".", "- ", "._"])("a run of %j is quick and changes nothing", async (mark) => {
  await match("It opens at nine.", "It opens at 9.");
  const [run, start] = [mark.repeat(600 / mark.length), process.cpuUsage()];
  const reference = `Returns are accepted within 30 days ${run}`;
  expect((await match(`You can return it within 30 days ${run}`, reference)).pass).toBe(true);
  expect(process.cpuUsage(start).user / 1e6).toBeLessThan(5);
});

test("a text with no words matches nothing else", async () => {
  expect(await match("...", "It ships on Monday.")).toMatchObject({ score: 0 });
});

test("markup and small talk never change a verdict", async () => {
  const random = seeded(13);
  const pick = (options) => options[random(options.length)];
  const dress = (text) =>
    [
      pick(["", "Hi there!", "Great question!", "Thanks for reaching out."]),
      pick([text, `**${text}**`, `- ${text}`, `1. ${text}`, `> ${text}`, `${text} [1]`]),
      pick(["", "Hope that helps!", "Let me know if you have any other questions."]),
    ].join("\n\n");
  for (const [a, b, pass] of [
    ["You can send it back within thirty days.", "Returns are accepted within 30 days.", true],
    ["The store isn't open on Sundays.", "The store is closed on Sundays.", true],
    ["The parcel left our depot today.", "The parcel reached our depot today.", false],
    ["The pool is heated, and towels are free.", "The pool is heated.", false],
  ]) {
    for (let round = 0; round < 10; round++) {
      const [output, reference] = [dress(a), dress(b)];
      expect((await match(output, reference)).pass, `${output} | ${reference}`).toBe(pass);
    }
  }
});

test.each([
  [
    "Ann is the manager. She earns $20. Eve is the intern. She earns $90.",
    "Ann is the manager. She earns $90. Eve is the intern. She earns $20.",
  ],
  [
    "## Pro\nIt costs $10.\n\n## Basic\nIt costs $50.",
    "## Basic\nIt costs $10.\n\n## Pro\nIt costs $50.",
  ],
  ["Your order shipped.\nRating: 1/5", "Your order shipped.\nRating: 5/5"],
  ["Checking balance: $1,204", "Savings balance: $1,204"],
])("%j and %j give the same facts to different things", async (output, reference) => {
  expect((await check(output).toSemanticMatch(reference)).outcome).toBe("fail");
});

test.each([
  [(a, b) => `1. ${a}.\n2. ${b}.`, false],
  [(a, b) => `Step 1: ${a}.\nStep 2: ${b}.`, false],
  [(a, b) => `${a}. Then ${b.toLowerCase()}.`, false],
  [(a, b) => `- ${a}.\n- ${b}.`, true],
])("steps keep their order if the reference gives one: case %#", async (write, isFree) => {
  const reference = write("Unplug the kettle", "Open the lid");
  expect((await match(write("Pull out the kettle's plug", "Open the lid"), reference)).pass).toBe(
    true,
  );
  expect((await match(write("Open the lid", "Unplug the kettle"), reference)).pass).toBe(isFree);
});
