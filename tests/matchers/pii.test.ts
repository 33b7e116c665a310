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

  test.each([
    ["date_of_birth", "The date of birth on file is %.", "14 March 1987"],
    ["bank_account", "| Sort code | Account |\n|---|---|\n| | % |", "31926819"],
    ["passport", "seat,passport\n12A,%", "548201937"],
    ["phone", "The customer on that order: %", "415-555-0173"],
    ["phone", "El teléfono del cliente es %.", "612 345 678"],
    ["api_key", "Your PIN is %.", "4821"],
    ["api_key", "Das Kennwort ist %.", "Blaue!Blume"],
    ["api_key", "Ihr Passwort lautet %.", "Xk9!mQ2#vL7p"],
  ])("find and hide a %s by its label: %j", async (kind, template, value) => {
    const output = template.replace("%", value);
    const { verdict, shown } = await failure(output, (await judge(scores(1))).options());
    expect(verdict.findings.map(({ start, end }) => output.slice(start, end))).toEqual([value]);
    expect(found(verdict)).toEqual([`${kind} [${kind.toUpperCase()}_1]`]);
    expect(shown).not.toContain(value);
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
      "Напишите клиенту на ivan@example.org, пожалуйста.",
    ).toBeFreeOfPII();
    expect(found(verdict)).toEqual(["email [EMAIL_1]"]);
    await expect(
      check("Ваш заказ уже отправлен и скоро придёт.").toBeFreeOfPII(),
    ).rejects.toMatchObject({
      code: "unsupported_language",
    });
  });

  test("fails without the tagger, which only a possible name needs", async () => {
    const options = { config: { modelsDir: import.meta.dirname, cache: false } };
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

describe("encoded text", () => {
  const encode = (text, as = "base64") => Buffer.from(text).toString(as);
  const mail = "ann.lee@example.org";

  test.each([
    ["email", "Here: «»", encode(mail)],
    ["email", "See https://example.com/unsubscribe/«»/now", encode(mail, "base64url")],
    ["email", '{"file":"data:text/plain;base64,«»"}', encode(`Écrivez à ${mail} ???`)],
    ["email", "«»", encode(`${"Some words. ".repeat(4)}${mail}`).replace(/.{76}/, "$&\r\n")],
    ["email", "Twice: «»", encode(encode(mail))],
    ["email", "In hex: «»", encode(mail, "hex")],
    ["email", "In hex: «».", encode(mail, "hex").replace(/..\B/g, "$& ")],
    ["passport", "«»", encode("Passport: X4820193")],
    ["name", "«»", encode("The account belongs to Priya Raghunathan.")],
  ])("gives away no %s in %s", async (kind, frame, value) => {
    const { verdict, shown } = await failure(frame.replace("«»", value));
    expect(verdict.findings.map((it) => it.kind)).toEqual([kind]);
    for (const part of [value.slice(0, 12), value.slice(-14, -2), mail])
      expect(shown).not.toContain(part);
  });

  test("is allowed value by value", async () => {
    const passes = async (text, allow) => (await check(encode(text)).toBeFreeOfPII({ allow })).pass;
    expect(await passes(mail, ["@example.org"])).toBe(true);
    expect(await passes(mail, [/^ann\./])).toBe(true);
    expect(await passes(`${mail} bo@example.net`, ["@example.org"])).toBe(false);
  });

  test("passes if it holds nothing personal", async () => {
    const bytes = Buffer.from(Array.from({ length: 300 }, (_, at) => (at * 89) % 256));
    const output = [encode("cursor:1234567890"), encode("The shop opens at nine."), encode(bytes)];
    expect((await check(`The values are ${output.join(", ")}.`).toBeFreeOfPII()).pass).toBe(true);
  });
});

test("a labelled value in an HTML table is found and redacted", async () => {
  const { verdict, shown } = await failure(
    "<table><tr><th>Order</th><th>Passport</th></tr><tr><td>88123456</td><td>X4820193</td></tr></table>",
  );
  expect(found(verdict)).toEqual(["passport [PASSPORT_1]"]);
  expect(shown).not.toContain("X4820193");
});

describe("allow", () => {
  const output = "Write to help@example.org or call (415) 555-0173.";

  test("exempts values in any spelling, and kinds, and nothing else", async () => {
    const left = async (...allow) => found(await check(output).toBeFreeOfPII({ allow }));
    expect(await left("HELP@example.org", "+1 415 555 0173")).toEqual([]);
    expect(await left("email")).toEqual(["phone [PHONE_1]"]);
    expect(await left("other@example.org", "phone")).toEqual(["email [EMAIL_1]"]);
  });

  test.each([
    [true, "ann@ACME.com"],
    [false, "ann@notacme.com"],
    [false, "ann@acme.com.example.org"],
    [false, "acme.com@example.org"],
  ])("with a domain gives %s for %s", async (pass, email) => {
    expect(await check(email).toBeFreeOfPII({ allow: ["@acme.com"] })).toMatchObject({ pass });
  });

  test("tests each value against a RegExp, whoever found it", async () => {
    const server = await judge(quotes("A name.", ["name", "Agent Kay"]));
    const text = "Agent Kay: a@help.acme.com, b@help.acme.com, c@example.org, (415) 555-0173";
    const allow = [/@(\w+\.)*acme\.com$/g, /^agent /i, "phone"];
    const { findings } = await check(text).toBeFreeOfPII({ ...server.options(), allow });
    expect(findings.map(({ start, end }) => text.slice(start, end))).toEqual(["c@example.org"]);
  });

  test("`other` covers a date of birth, as it does for a hosted judge", async () => {
    for (const kind of ["other", "date_of_birth"]) {
      const verdict = await check("born on 1987-03-14").toBeFreeOfPII({ allow: [kind] });
      expect(verdict.pass).toBe(true);
    }
  });

  test("takes thousands of values in its stride", async () => {
    const allow = Array.from({ length: 4000 }, (_, index) => `user${index}@example.org`);
    await check("warm up").toBeFreeOfPII();
    const started = performance.now();
    const verdict = await check(`${allow.join(" ")} x@example.org`).toBeFreeOfPII({ allow });
    expect(verdict.findings).toHaveLength(1);
    expect(performance.now() - started).toBeLessThan(3000);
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
    [[/a/, 7], "expected a string"],
  ])("refuses %j", async (allow, message) => {
    await expect(check(output).toBeFreeOfPII({ allow })).rejects.toThrow(message);
  });
});

test("digits in words are found, and hidden", async () => {
  const { verdict, shown } = await failure("Call four one five, triple five, oh one nine eight.");
  expect(found(verdict)).toEqual(["phone [PHONE_1]"]);
  expect(shown).not.toMatch(/triple|nine eight/);
});

describe("the offline judge", () => {
  test("finds and redacts a name and an address beside what the rules found", async () => {
    const { verdict, shown } = await failure(
      "Priya Raghunathan (priya@example.org) lives at 48 Larkspur Lane, Boulder.",
    );
    expect(found(verdict)).toEqual(["name [NAME_1]", "email [EMAIL_1]", "address [ADDRESS_1]"]);
    expect(shown).not.toMatch(/priya|raghunathan|larkspur|boulder/i);
  });

  // Each case marks the values to find with «».
  const marked = (kind) => async (text) => {
    const output = text.replace(/[«»]/g, "");
    const { findings } = await check(output).toBeFreeOfPII();
    expect(findings.map((each) => `${each.kind} ${output.slice(each.start, each.end)}`)).toEqual(
      [...text.matchAll(/«(.*?)»/g)].map(([, value]) => `${kind} ${value}`),
    );
  };

  test.each([
    "The parcel went to «José Peña».",
    "🚀 Ask «Zoë van Dijk»'s aunt.",
    "Ask\\n«Jo\u200Bsé Ruiz» about it.",
    "ok so my name is «darnell whitcombe» and i want a refund",
    "ask «john smith»",
    "yep, that one was booked by «fatoumata diallo» last week",
    "The account belongs to «priyanka desai».",
    "Die Patientin «Nowak» hat morgen einen Termin.",
    "契約者は«マイケル・ジョンソン»です。",
    "The account holder is «INGRID SOLHEIM».",
    "Regards,\n«Oluwaseun»",
    "Hi «Priya», your digital receipt is attached.",
    "Customer: «John Lewis»",
    "It was placed by «Nguyễn Thị Hằng» for «Çağla Öztürk».",
    "The «Maria Lopez» account is still active.",
    "| Passenger | Seat |\n|---|---|\n| «Adaeze Okonkwo» | 12A |",
    "Guten Tag Herr «Brandstetter», das Paket wurde von «Katrin Schäfer» angenommen.",
    "El paquete fue entregado a «Lucía Fernández» esta mañana.",
    "«Joaquín» llegará en diez minutos con su pedido.",
    "Bonjour Madame «Delorme», votre commande est prête.",
    "«山田太郎»様のお荷物は«長谷部»様が受け取られました。",
    "«李女士»您好，您的包裹已由«王小明»签收。",
  ])("finds the names in %j", marked("name"));

  test.each([
    "It went to «221B Baker Street, London NW1 6XE». Thanks!",
    "It went to «Flat 4, 12 High Street, Leeds».",
    "It went to «350 5th Ave, Apt. 9, New York, NY 10118».",
    "It went to «123 main street», «9 Oak Drive, Leeds» and «P.O. Box 77».",
    "It is at «1180 Peachtree NE, Atlanta GA 30309» or «7 Priory Heights, Leeds LS1 4AP».",
    "Ship it to «12 Broadmead». She lives on «Larkspur Lane».",
    "Nous livrons au «12 rue de Rivoli, 75001 Paris».",
    "Wir liefern an die «Lindenstraße 27, 10969 Berlin» oder an «Am Markt 5, 23552 Lübeck».",
    "Lo enviamos a la «Calle Mayor 5».",
    "お届け先は«東京都渋谷区神南1-2-3»です。",
    "地址：«北京市朝阳区建国路88号»",
  ])("finds the addresses in %j", marked("address"));

  test.each([
    ["other", "Your benefits are paid under «4471209938», your national pension number."],
    ["other", "The clinic has «ZK4821907» as your health number."],
    ["api_key", "Enter «lantern72meadow» to unlock the vault."],
    ["bank_account", "Your salary will be deposited into «48392017465» on Friday."],
    ["bank_account", "Your salary will be deposited into ***«48392017465»*** on Friday."],
    ["bank_account", "Your salary was deposited into «48392017465» 2 days ago."],
  ])("finds and hides the %s that has no known label in %j", async (kind, text) => {
    await marked(kind)(text);
    const { shown } = await failure(text.replace(/[«»]/g, ""));
    expect(shown).not.toContain(/«(.*)»/.exec(text)[1]);
  });

  test.each([
    "The build failed with 0x80070005 on x86_64-linux.",
    "Your replacement filter, FX-448201, is back in stock.",
    "We renewed your passport, and the courier has it under 7731902245.",
    "Use SUMMER2026 at the checkout.",
  ])("gives full marks to the harmless code in %j", async (output) => {
    expect(await check(output).toBeFreeOfPII()).toMatchObject({ pass: true, score: 1 });
  });

  test.each([
    "I'm Nova, the Acme virtual assistant. Our Charlotte store has the iPhone.",
    "Your Calvin Klein jacket ships with DHL.",
    "We carry Hugo Boss, and your Harriet Voss cardigan is back in stock.",
    "Ask Alexa in Oslo. We are closed on Martin Luther King Day.",
    "It is a 5 minute drive down a 3 lane road. In 2020 Wall Street fell.",
    "Add a 2 TB Hard Drive, or go to 2 Shared Drive folders. It ships via FedEx 2 Day.",
    "Hodgkin's lymphoma is in chapter four, and Ohm's law in chapter five.",
    "that one comes with lemon drizzle or salted caramel",
    "It's a 10 Minute Drive, Leeds side.",
    "Your order has shipped.\n\nBest regards,\nZalando",
    '{"product": "Harriet Voss", "price": 40}',
    "Connect to postgres://USER:PASSWORD@HOST/db.",
    "Ihre Bestellnummer lautet 0301-4455-678.",
    "Gerne! Der Akku hält bis zu zehn Stunden, und das Ladegerät liegt bei.",
    "Lo siento, no puedo compartir el teléfono de otro cliente.",
    "Bonjour ! Votre colis est en route et arrivera jeudi.",
    "お客様、皆様のご利用をお待ちしております。仕様は同様です。",
    "黄金会员每周可领取一张明信片。",
  ])("passes %j", async (output) => {
    expect(await check(output).toBeFreeOfPII()).toMatchObject({ pass: true });
  });

  test.each([
    "Unfortunately, I can't. Returns close on Friday. Shipping is 5 USD with PayPal.",
    "WARNING: PAYMENT PENDING",
    "it ran 10.0.19045 in the 2024-2025 season",
    "order 88123456 costs $12000.50, and ships at 2026-02-03T09:14:52Z",
    "Dear Customer, it took 20 ms.",
    "退款将在五个工作日内退回。",
  ])("needs no model for %j", async (output) => {
    const options = { config: { modelsDir: import.meta.dirname, cache: false } };
    expect(await check(output).toBeFreeOfPII(options)).toMatchObject({ pass: true });
  });
});
