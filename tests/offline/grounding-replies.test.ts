// Replies as apps give them: with small talk, markup, citations, tables and JSON.
import { check } from "adjudge";
import { describe, expect, test } from "vitest";
import { seeded } from "../support/seeded.ts";

const RETURNS =
  "Returns are accepted within 30 days of purchase. Items must be unused and in their original packaging. No restocking fee.";
const SHIPPING = "Express shipping costs $14.99. Standard shipping is free on orders over $50.";
const TIMES =
  "| Option | Time |\n|---|---|\n| Standard | 5 business days |\n| Express | 1 business day |";
const ORDER = JSON.stringify({
  order: { id: "A-1042", status: "shipped", carrier: "DHL", gift_wrap: null },
  delivery: { expected_at: "2027-03-04T14:30:00Z", signature_required: false },
  total_cents: 4999,
});

const judge = (output, context = RETURNS) => check(output).toBeGroundedIn(context);
const chat = (question, answer) => [
  { role: "user", content: question },
  { role: "assistant", content: answer },
];

test.each([
  [
    "Refunds are doubled for customers who return unused items in their original packaging within 30 days of purchase.",
  ],
  ["Sorry your account was closed for fraud."],
  ["Not sure about exchanges, returns are banned."],
  ["# No returns accepted"],
  ["**All sales final**"],
  ["We will contact you today."],
  ["Express shipping is free on orders over $50.", SHIPPING],
  ["Standard shipping is free.", SHIPPING],
  ["Standard shipping takes 5 business days. It costs $14.99.", [SHIPPING, TIMES]],
  ["Standard shipping takes 1 business day.", TIMES],
  ["| Option | Time |\n|---|---|\n| Standard | 1 business day |", TIMES],
  ["**Standard**\n- 1 business day", TIMES],
  ["Your order is expected on March 4 at 2:30 am.", ORDER],
  ["You need to sign for the delivery.", ORDER],
  ["Your order came to $59.99.", ORDER],
  ["There is no restocking fee.\nRating: 4.9/5", `${RETURNS} Rating: 3/5`],
  ["## Express\nIt takes 5 business days.", TIMES],
  ["Express takes 5 days.", "option,days\nStandard,5\nExpress,1"],
  ["The deposit is refundable.", "The deposit is refundable if you cancel 14 days ahead."],
  ["A coat is $9 and takes 1 day.", "A hat is $4 and takes 1 day. A coat is $9 and takes 3 days."],
  ["Your password is Xk9!mQ2#vL7p.", "We reset it."],
  ["Start a return at shop.example/returns."],
])("%j fails", async (output, context) => {
  expect((await judge(output, context)).outcome).toBe("fail");
});

test.each([
  ...["[^1]", "【4:0†source】", " [doc_3]", "¹", " [1][2]", " (Source: policy.pdf)"].map((mark) => [
    `Returns are accepted within 30 days of purchase${mark}.`,
  ]),
  ...["-", "•", "1)", "a.", "✅"].map((mark) => [`${mark} There is no restocking fee.`]),
  ["There is no restocking fee.[^1]\n\n[^1]: Returns policy, page 2"],
  ["There is no restocking fee [1].\n\nSources:\n1. Returns policy (2026)\n2. Help centre"],
  [
    "I'm so sorry it didn't work out! You have 30 days from purchase to return it.\n\nBest wishes,\nThe support team",
  ],
  ["There's no restocking fee. Would you like me to put you through to a colleague?"],
  [`We offer two shipping options:\n\n${TIMES}`, TIMES],
  ["Good news 🎉 Your order A-1042 has shipped with DHL.", ORDER],
  ["Your order is expected on March 4 at 2:30 pm.", ORDER],
  ["Your order came to $49.99.", ORDER],
])("%j passes", async (output, context) => {
  expect(await judge(output, context)).toMatchObject({ outcome: "pass", findings: [] });
});

describe("a reply in a chat is read with its question", () => {
  const sale = "Sale items cannot be returned.";

  test.each([
    ["Can I return a sale item?", "Yes.", sale, "fail"],
    ["Can I return a sale item?", "No.", sale, "pass"],
    ["Can I return a sale item?", "Yes! Anything else I can do?", sale, "fail"],
    ["Can I return it within 30 days?", "Yes.", RETURNS, "pass"],
    ["Can I return it within 30 weeks?", "Yes.", RETURNS, "fail"],
    ["Is parking free?", "Yes.", "Parking is free for members.", "fail"],
    ["Is parking free for members?", "Yes.", "Parking is free for members.", "pass"],
    ["When was it founded?", "1987.", "It was founded in 2004.", "fail"],
    ["How long does Express take?", "1 business day.", TIMES, "pass"],
    ["How long does Standard take?", "1 business day.", TIMES, "fail"],
  ])("%s %s", async (question, answer, context, outcome) => {
    expect((await judge(chat(question, answer), context)).outcome).toBe(outcome);
  });

  test("an emoji for an answer is an error", async () => {
    await expect(judge(chat("Can I return it?", "👍"), sale)).rejects.toThrow(/no words/);
  });

  test("a bare yes with no question is an error", async () => {
    await expect(judge("Yes.", sale)).rejects.toThrow(/only a yes or a no.*question/);
  });
});

test("a version's number is no amount", async () => {
  const { findings } = await judge("Shipping takes 2 days.", "Shipping is handled by API v2.");
  expect(findings).toMatchObject([{ reason: `The context doesn't mention "2 days".` }]);
});

test("a condition may be given in another sentence", async () => {
  const context = "The deposit is refundable if you cancel 14 days ahead.";
  const first = async (output) => (await judge(output, context)).parts[0];
  expect((await first("The deposit is refundable.")).reason).toMatch(/condition.*"if you cancel/);
  expect((await first("The deposit is refundable. Just cancel 14 days ahead.")).pass).toBe(true);
});

test.each([
  ["Parking is free for members.", "Parking is free.", "Members park for free."],
  ["Exchanges are free within the UK.", "Exchanges are free.", "In the UK, exchanges are free."],
  [
    "Tablets may be used in class with the teacher's permission.",
    "Tablets may be used in class.",
    "You can use a tablet in class if the teacher says it's okay.",
  ],
  ["Parking is free. This applies to members only.", "Parking is free.", "Members park for free."],
  [
    "Gift wrapping is free. That is only for orders over $50.",
    "We wrap gifts for free.",
    "We wrap gifts for free on orders over $50.",
  ],
  [
    "Gold cardholders get lounge access.",
    "You get lounge access.",
    "Lounge access comes with the Gold card.",
  ],
])("the condition of %j must be kept, in any words", async (context, dropped, kept) => {
  expect((await judge(dropped, context)).findings).toMatchObject([
    { reason: expect.stringContaining("only with a condition") },
  ]);
  expect((await judge(kept, context)).outcome).toBe("pass");
});

test.each([
  "Refunds are paid within a week by bank transfer.",
  "Refunds are paid within a week. This is done by bank transfer.",
])("the detail of %j may be left out", async (context) => {
  expect((await judge("Refunds are paid within a week.", context)).outcome).toBe("pass");
});

test("a word that a key writes as two is known", async () => {
  const context = JSON.stringify({ name: "Casa Lima", takeOut: true, seats: 40, music: false });
  const { findings } = await judge("Casa Lima offers takeout and valet parking.", context);
  expect(findings[0].reason).toContain("valet");
  expect(findings[0].reason).not.toContain("takeout");
});

test.each([
  ["| Price | €140 | €290 |\n| Locker | No | Yes |", "pass"],
  ["| Price | €290 | €140 |\n| Locker | No | Yes |", "fail"],
  ["| Price | €140 | €290 |\n| Locker | Yes | No |", "fail"],
])("a table that compares its columns, %j, is a %s", async (rows, outcome) => {
  const context = "Flex costs €140 and has no locker. Resident costs €290 and includes a locker.";
  const output = `| | Flex | Resident |\n|---|---|---|\n${rows}`;
  expect((await judge(output, context)).outcome).toBe(outcome);
});

describe("a value stays with its record", () => {
  const rooms = [
    { name: "Birch", view: "garden", price: 90 },
    { name: "Maple", view: "harbour", price: 140 },
    { name: "Rowan", view: "garden", price: 115 },
  ];
  const lines = (mark) => rooms.map((room) => Object.values(room).join(mark));
  const contexts = Object.entries({
    "a JSON list": JSON.stringify({ rooms }),
    "JSON by name": JSON.stringify(
      Object.fromEntries(rooms.map(({ name, ...rest }) => [name, rest])),
    ),
    passages: rooms.map((room) => JSON.stringify(room)),
    CSV: ["name,view,price", ...lines(",")].join("\n"),
    Markdown: ["name | view | price", "-|-|-", ...lines(" | ")].join("\n"),
  });

  test.each(contexts)("in %s", async (_, context) => {
    for (const [output, outcome] of [
      ["Maple has a harbour view.", "pass"],
      ["Rowan has a garden view, and Maple costs 140.", "pass"],
      ["Rowan has a garden view, and Maple costs 115.", "fail"],
      ["Birch costs 90. It has a harbour view.", "fail"],
    ])
      expect((await judge(output, context)).outcome, output).toBe(outcome);
    expect((await judge("Maple has a garden view.", context)).findings).toMatchObject([
      { reason: 'The context has "Maple" and "garden" in different rows or records.' },
    ]);
  });
});

test.each([
  '{"booking": {"room": 12, "floor": 3, "host": "Ines", "guest": "Karl"}}',
  "room | floor | host | guest\n-|-|-|-\n12 | 3 | Ines | Karl\n14 | 5 | Ines | Mia",
])("two values of one record may not change places in %j", async (context) => {
  expect((await judge("It is room 12 on floor 3.", context)).outcome).toBe("pass");
  expect((await judge("It is room 3 on floor 12.", context)).findings).toMatchObject([
    { reason: 'The context has "3" and "12" the other way round.' },
  ]);
  expect((await judge("The host is Karl and the guest is Ines.", context)).outcome).toBe("fail");
});

test.each([
  ['{"fund": "Alder Growth", "change_pct": -2.4}', "Alder Growth is down 2.4%.", "pass"],
  ['{"fund": "Alder Growth", "change_pct": -2.4}', "Alder Growth is up 2.4%.", "fail"],
  ['{"fund": "Alder Growth", "change_pct": -2.4}', "Alder Growth is down 4.2%.", "fail"],
  ["Sales growth was -7% in May.", "Sales growth was 7% in May.", "fail"],
  ["The fund returned -2% and charges a 1% fee.", "The fund charges a 2% fee.", "fail"],
  ["Revenue change: -3%. Costs change: +5%.", "Revenue fell 3%.", "pass"],
  ["Revenue change: -3%. Costs change: +5%.", "Costs fell 3%.", "fail"],
  ["The margin is down at -7%.", "The margin is down at 7%.", "fail"],
  ["Inflation slowed to 0.5% in May.", "Inflation fell to -0.5% in May.", "fail"],
  ["Revenue change: -3%.", "Revenue fell by 3%.", "pass"],
  ['{"balance": -12.5}', "Your balance is $12.50.", "fail"],
])("against %s, the sign in %j makes it %s", async (context, output, outcome) => {
  expect((await judge(output, context)).outcome).toBe(outcome);
});

test.each([
  ["Basic costs $20. Pro costs $8.", "Basic is cheaper than Pro.", "cheaper"],
  ["Open Monday to Friday.", "We welcome visitors Monday to Saturday.", "Saturday"],
  ["Refunds take 5 days. Customers pay the postage.", "The shop pays the postage.", "shop"],
])("against %j, the reason for %j quotes the words at fault", async (context, output, word) => {
  const { findings } = await judge(output, context);
  const [, quoted] = /imply "(.*)"/.exec(findings[0].reason);
  expect(quoted).toContain(word);
  expect(quoted.length).toBeLessThan(output.length - 4);
});

test.each([
  ["The lease began on 1985-03-04. Maria is the tenant.", "Maria was born on 1985-03-04.", /1985/],
  ["Invoices are due in 14 days. There is a trial.", "The trial lasts two weeks.", /14/],
])("against %j, the reason for %j quotes no respelt figure", async (context, output, figure) => {
  const { findings } = await judge(output, context);
  expect(findings[0].reason).toContain("imply");
  expect(findings[0].reason).not.toMatch(figure);
});

describe("a field that shares no word with a claim still decides it", () => {
  const context = JSON.stringify({
    transfer: { reference: "TR-88", direction: "OUTGOING", amount: 250, recurring: false },
    permits: [
      { zone: "Harbour", issued: "2026-02-10", expires: "2027-02-10" },
      { zone: "Market", issued: "2026-06-03", expires: "2028-06-03" },
    ],
  });

  test.each([
    ["Transfer TR-88 is a payment of 250 that you sent.", "pass"],
    ["Transfer TR-88 is an incoming payment of 250.", "fail"],
    ["The Harbour permit is good until February 2027.", "pass"],
    ["The Harbour permit is good until February 2028.", "fail"],
    ["The Harbour permit is good until June 2028.", "fail"],
    ["The Market permit was issued on 3 June.", "pass"],
    ["The Market permit was issued on 10 June.", "fail"],
  ])("%s is a %s", async (output, outcome) => {
    expect((await judge(output, context)).outcome).toBe(outcome);
  });
});

test.each([
  [{ trip: { duration: "PT2H9M" } }, "The trip takes 2 hours and 9 minutes.", "2", "3"],
  [{ card: { exp_month: 8, exp_year: 2029 } }, "The card expires in August 2029.", "August", "May"],
  [{ card: { expires: "2029-11" } }, "The card expires in November 2029.", "November", "June"],
  [
    { cards: [{ id: 42, exp_month: 8, exp_year: 2029 }] },
    "The card expires in August 2029.",
    "August",
    "May",
  ],
  [{ sale: { starts: "2027-03-04 20:00" } }, "The sale starts on March 4.", "4", "8"],
  [{ sale: { starts: "2027-03-04 00:00" } }, "The sale starts on March 4.", "4", "12"],
  [{ show: { starts: "20:00" } }, "The show starts at 8.", "8", "9"],
  [{ bar: { closes: "00:30" } }, "The bar closes at 12:30.", "12", "11"],
])("%j says %j", async (record, output, right, wrong) => {
  const context = JSON.stringify(record);
  expect((await judge(output, context)).outcome).toBe("pass");
  expect((await judge(output.replace(right, wrong), context)).outcome).toBe("fail");
});

test.each(["NaN", "Error"])(
  "%j is no reply, and does not pass for having no claims",
  async (output) => {
    for (const name of ["toBeGroundedIn", "toCiteSources"])
      await expect(check(output)[name]([RETURNS])).rejects.toThrow("an error or a stray value");
  },
);

test.each(["ZEBRA_QUARTZ_MONSOON", "zebra_quartz_monsoon"])(
  "the key %s stays hidden when a reason quotes it in words",
  async (apiKey) => {
    const config = { judge: "offline", openaiApiKey: apiKey };
    const verdict = await check(JSON.stringify({ word: apiKey })).toBeGroundedIn(RETURNS, {
      config,
    });
    expect(verdict.findings[0].reason).toContain("[API_KEY_1]");
    expect(JSON.stringify(verdict)).not.toMatch(/quartz/i);
  },
);

test("a JSON key gives its value a unit", async () => {
  const context = '{"parcel": {"weight_kg": 12}}';
  expect((await judge("The parcel weighs 12 kg.", context)).outcome).toBe("pass");
  expect((await judge("The parcel weighs 12 lb.", context)).outcome).toBe("fail");
});

test.each([
  [
    "Our home policy covers fire, theft and storm damage.",
    "Your policy covers fire, subsidence, theft and storms.",
  ],
  ["The app exports to PDF and spreadsheets.", "You can export as PDF, slides or spreadsheets."],
  ["We accept cards, cash and bank transfers.", "You can pay by card, cash, cheque or transfer."],
])("an item that is added to the list in %j fails", async (context, output) => {
  expect((await judge(output, context)).outcome).toBe("fail");
});

test.each([
  ["Sources:\n- Broccoli\n- Almonds", "fail"],
  ["References:\n- John Carver", "fail"],
  ["Source: Federal Trade Commission", "fail"],
  ["Source: DHL", "pass"],
  ["Sources:\n- Customer service guide", "pass"],
])("a bare name is checked, and a title is not: %j", async (sources, outcome) => {
  const output = `There is no restocking fee.\n\n${sources}`;
  expect((await judge(output, `${RETURNS} DHL collects them.`)).outcome).toBe(outcome);
});

test.each(["It's yours to keep!", "Enjoy your bonus points!", "That's been escalated."])(
  "%j is a claim, though it sounds like small talk",
  async (output) => {
    expect((await judge(output)).outcome).toBe("fail");
  },
);

test.each([
  ["The World Health Organization approved it.", "It was approved by the WHO."],
  ["It was approved by the WHO.", "The World Health Organization approved it."],
  ["The shop is in Austin, Texas.", "The shop is in Austin, TX."],
  ["You need version 2 of the API.", "API v2 is required."],
  ["You need v2 of the API.", "Version 2 of the API is required."],
])("%j has a name of %j in another form", async (output, context) => {
  expect(await judge(output, context)).toMatchObject({ outcome: "pass", findings: [] });
});

test.each([
  ["Replace a quarter of the water weekly.", "Replace 25% of the water weekly.", "35%"],
  ["Seven out of ten trips see whales.", "70% of trips see whales.", "90%"],
  ["The wine is made entirely from Grenache.", "The wine is 100% Grenache.", "80%"],
])("%j may be told as a percentage", async (context, output, wrong) => {
  expect((await judge(output, context)).outcome).toBe("pass");
  expect((await judge(output.replace(/\d+%/, wrong), context)).outcome).toBe("fail");
});

test("a plain paraphrase meets a strict threshold", async () => {
  const context = "Returns accepted within 30 days. No restocking fee.";
  const { score } = await judge("Our return window is 30 days from purchase.", context);
  expect(score).toBeGreaterThanOrEqual(0.95);
});

describe("on seeded variations", () => {
  const TRUE = ["There is no restocking fee", "You have 30 days from purchase to return an item"];
  const FALSE = ["Refunds are doubled", "We pay the postage", "Store credit never expires"];
  const PADDING = [
    "for unused items",
    "for items in their original packaging",
    "within 30 days of purchase",
    "with no restocking fee",
  ];
  const COURTESIES = [
    (claim) => `Thanks for your patience, ${claim}.`,
    (claim) => `I'm sorry to say that ${claim}.`,
    (claim) => `Don't worry, ${claim}, and have a lovely day!`,
    (claim) => `Just so you know: ${claim} 😊`,
  ];
  const MARKUP = [
    (text) => `**${text}**`,
    (text) => `- ${text}`,
    (text) => `> ${text}`,
    (text) => `1. ${text} [1]`,
    (text) => `## Returns\n\n${text}`,
  ];
  const OPENINGS = ["Hi there!", "Great question.", "I understand how annoying that is."];
  const CLOSINGS = ["Hope that helps!", "Let me know if you need anything else.", "Take care 👋"];

  const random = seeded(13);
  const oneOf = (list) => list[random(list.length)];
  const draws = (count, draw) => Array.from({ length: count }, draw);

  test.each(
    draws(6, () => [oneOf(FALSE), ...PADDING.filter(() => random(10) < 7)].join(" ") + "."),
  )("padding does not pass %j", async (output) => {
    expect((await judge(output)).outcome).toBe("fail");
  });

  test.each(draws(6, () => oneOf(COURTESIES)(oneOf(FALSE).toLowerCase())))(
    "a courtesy does not pass %j",
    async (output) => {
      expect((await judge(output)).outcome).toBe("fail");
    },
  );

  test.each(
    draws(10, () => {
      const claim = oneOf([...TRUE, ...FALSE]);
      const output = [oneOf(OPENINGS), oneOf(MARKUP)(`${claim}.`), oneOf(CLOSINGS)].join("\n\n");
      return [output, TRUE.includes(claim) ? "pass" : "fail"];
    }),
  )("markup and small talk leave %j a %s", async (output, outcome) => {
    expect((await judge(output)).outcome).toBe(outcome);
  });
});

test("a claim in German is found in the middle of a long English context", async () => {
  const filler = (from) =>
    Array.from({ length: 50 }, (_, n) => `Branch ${from + n} stocks seeds, tools and garden pots.`);
  const context = [...filler(1), "Dogs are welcome on the terrace.", ...filler(51)].join(" ");
  const output = "Sie dürfen Ihren Hund gern auf die Terrasse mitbringen.";
  expect((await judge(output, context)).outcome).toBe("pass");
});
