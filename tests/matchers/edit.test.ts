import { check, editDistance, expect as assert, similarity } from "adjudge";
import { afterEach, describe, expect, test, vi } from "vitest";
import { seeded } from "../support/seeded.ts";

function naive(first, second) {
  const [a, b] = [first, second].map((text) => [...text.normalize("NFC")]);
  let row = Array.from({ length: b.length + 1 }, (_, column) => column);
  for (const [index, symbol] of a.entries()) {
    const next = [index + 1];
    for (let column = 0; column < b.length; column++) {
      const substitution = row[column] + (symbol === b[column] ? 0 : 1);
      next.push(Math.min(substitution, row[column + 1] + 1, next[column] + 1));
    }
    row = next;
  }
  return { edits: row[b.length], longer: Math.max(a.length, b.length) };
}

function letters(length, seed) {
  const random = seeded(seed);
  return Array.from({ length }, () => "abcdefghijklmnopqrstuvwxyz "[random(27)]).join("");
}

function thrownBy(call) {
  try {
    call();
  } catch (error) {
    return error;
  }
  throw new Error("Nothing was thrown.");
}

/** The failure message for texts that had to be equal. */
function messageFor(received, expected, options = {}) {
  const call = () => assert(received).toBeAbsoluteCloseTo(expected, { threshold: 0, ...options });
  return thrownBy(call).message;
}

afterEach(() => {
  vi.unstubAllGlobals();
  vi.unstubAllEnvs();
});

describe("counting", () => {
  test.each([
    ["kitten", "sitting", 3, 4 / 7],
    ["", "", 0, 1],
    ["", "abc", 3, 0],
    ["go 🚀", "go x", 1, 0.75],
    ["caf\u00e9", "cafe\u0301", 0, 1],
    ["\ud55c", "\u1112\u1161\u11ab", 0, 1],
    ["done \ud83d", "done ", 1, 5 / 6],
    ["done \ud83d", "done \ud83e", 1, 5 / 6],
    ["\ufffd\ud83d", "\ufffd\ufffd", 1, 0.5],
    ["\ud83d", "\ude80", 1, 0],
  ])("%j and %j are %i apart", (a, b, edits, score) => {
    expect([editDistance(a, b), similarity(a, b)]).toEqual([edits, score]);
    for (const verdict of [check(a).toBeAbsoluteCloseTo(b), check(b).toBeRelativeCloseTo(a)]) {
      expect(verdict).toMatchObject({ edits, score: expect.closeTo(score, 8) });
    }
  });

  const agreesWithNaive = () => {
    const random = seeded(7);
    const alphabets = [
      "ab c",
      "漢字。かなカ",
      "ok 🚀❤️，\ude80\ud83d",
      "ae\u0301\u0323é🚀\ude80\ud83dx\ufffd\u212b",
    ];
    for (let round = 0; round < 300; round++) {
      const alphabet = [...alphabets[random(alphabets.length)]];
      const write = (longest) =>
        Array.from({ length: random(longest) }, () => alphabet[random(alphabet.length)]).join("");
      const a = write([10, 90, 700][random(3)]);
      const b = write(4) + a.slice(random(5), random(2) ? undefined : 40) + write(a.length + 2);
      const { edits, longer } = naive(a, b);
      const max = random(2 * edits + 1);
      expect(editDistance(a, b)).toBe(edits);
      expect(editDistance(b, a, { max })).toBe(Math.min(edits, max + 1));
      expect(similarity(a, b)).toBeCloseTo(1 - edits / (longer || 1), 12);
      const verdict = check(a).toBeAbsoluteCloseTo(b, { threshold: max });
      expect(verdict).toMatchObject({ edits, pass: edits <= max });
    }
  };

  test("agrees with the textbook algorithm on seeded texts", agreesWithNaive);

  test("agrees with it in a runtime that has no Buffer", () => {
    vi.stubGlobal("Buffer", undefined);
    // A text longer than any before it makes the kernel take new views of its memory.
    const edits = editDistance("x".repeat(1_999_999), "x".repeat(2_000_000));
    agreesWithNaive();
    vi.unstubAllGlobals();
    expect(edits).toBe(1);
  });

  test("normalizes wherever the runtime would", () => {
    const points = Array.from({ length: 0x30000 }, (_, point) => String.fromCodePoint(point));
    // Each character alone, and each way in which a prefix can compose with what follows it.
    const spellings = points.flatMap((character) => {
      const parts = [...character.normalize("NFD")];
      const partly = parts.slice(0, -1).join("").normalize("NFC") + parts.at(-1);
      return [character, parts.join(""), partly];
    });
    const wrong = spellings.filter((text) => {
      const composed = text.normalize("NFC");
      if (composed === text) return false;
      const padded = editDistance(`abc${text}漢字。ab`, `abc${composed}漢字。ab`);
      return padded + editDistance(text, composed) > 0;
    });
    expect(wrong).toEqual([]);

    // A mark that NFC reorders has to be noticed even with no other mark beside it to give it away.
    const marks = points.filter((mark) => `\u0345${mark}`.normalize("NFD")[0] !== "\u0345");
    const unordered = marks.slice(1).flatMap((mark, at) => [mark + marks[at], marks[at] + mark]);
    expect(unordered.filter((text) => editDistance(text, text.normalize("NFC")) > 0)).toEqual([]);
  });

  test("stops at `max` on long unrelated texts", () => {
    const [a, b] = [letters(500_000, 1), letters(500_000, 2)];
    expect(editDistance(a, b, { max: 5 })).toBe(6);
    expect(editDistance(a, `${a.slice(1)}!`, { max: 5 })).toBe(2);
    expect(editDistance("a", "bc", { max: Infinity })).toBe(2);
  });

  test("a matcher says so when it stopped counting", () => {
    const [a, b] = [letters(500_000, 1), letters(500_000, 2)];
    const { message, verdict } = thrownBy(() => assert(a).toBeAbsoluteCloseTo(b));
    expect(message).toContain(`at least ${verdict.edits} edits`);
    expect(message.length).toBeLessThan(1000);
    expect(check(a).not.toBeRelativeCloseTo(b, { threshold: 0.9 }).pass).toBe(true);
  });
});

describe("thresholds", () => {
  test("the shortcut for passing assertions gives what a whole request does", () => {
    const random = seeded(3);
    const outcome = (call) => {
      try {
        return { ...call(), latencyMs: 0 };
      } catch (error) {
        return error.message;
      }
    };
    const seen = new Set();
    for (let round = 0; round < 2000; round++) {
      const [a, b] = [0, 1].map(() => letters(random(12), 1 + random(2)) + ["", "🚀"][random(2)]);
      const values = [0, 0.5, 2 / 3, 1, 3, -1, NaN, null, undefined, "1"];
      const names = ["threshold", "minSimilarity", "maxDistance", "treshold"];
      const option = () => [names[random(names.length)], values[random(values.length)]];
      const options = Object.fromEntries(Array.from({ length: random(3) }, option));
      const subject = random(2) ? check(a) : check(a).not;
      const matcher = ["toBeRelativeCloseTo", "toBeAbsoluteCloseTo"][random(2)];
      // Any `config` takes a whole request.
      const whole = outcome(() => subject[matcher](b, { ...options, config: {} }));
      expect(outcome(() => subject[matcher](b, options))).toEqual(whole);
      seen.add(whole.outcome ?? "error");
    }
    expect([...seen].sort()).toEqual(["error", "fail", "pass"]);
  });

  const passes = (matcher, length, edits, options?) => {
    const [a, b] = ["a".repeat(length), "b".repeat(edits).padEnd(length, "a")];
    const { pass } = check(a)[matcher](b, options);
    expect(check(a).not[matcher](b, options).pass).toBe(!pass);
    return pass;
  };

  test.each([
    ["toBeRelativeCloseTo", 5, 1, undefined],
    ["toBeRelativeCloseTo", 10, 2, { threshold: 0.8 }],
    ["toBeRelativeCloseTo", 10, 3, { threshold: 0.7 }],
    ["toBeRelativeCloseTo", 3, 1, { threshold: 1 - 1 / 3 }],
    ["toBeRelativeCloseTo", 10, 0, { threshold: 1 }],
    ["toBeRelativeCloseTo", 10, 1, { minSimilarity: 0.9 }],
    ["toBeRelativeCloseTo", 10, 3, { maxDistance: 0.3 }],
    ["toBeRelativeCloseTo", 200_000, 60_000, { threshold: 0.7 }],
    ["toBeAbsoluteCloseTo", 10, 5, undefined],
    ["toBeAbsoluteCloseTo", 10, 0, { threshold: 0 }],
    ["toBeAbsoluteCloseTo", 10, 7, { maxDistance: 7 }],
    ["toBeAbsoluteCloseTo", 10, 3, { minSimilarity: 0.7 }],
  ])("%s at length %i allows exactly %i edits with %j", (matcher, length, edits, options) => {
    expect(passes(matcher, length, edits, options)).toBe(true);
    expect(passes(matcher, length, edits + 1, options)).toBe(false);
  });

  test("a similarity of 0 meets a threshold of 0", () => {
    expect(passes("toBeRelativeCloseTo", 4, 4, { threshold: 0 })).toBe(true);
  });

  test("other values are compared as their JSON", () => {
    expect(check({ answer: "Oslo" }).toBeAbsoluteCloseTo('{"answer":"Olso"}').edits).toBe(2);
    expect(check(0).toBeAbsoluteCloseTo("0").edits).toBe(0);
    expect(check(false).toBeRelativeCloseTo("false").score).toBe(1);
  });
});

describe("bad input", () => {
  test.each([[[]], [0.9], ["0.9"], [true]])("%j is refused as options, even for a pass", (bad) => {
    expect(() => check("same").toBeRelativeCloseTo("same", bad)).toThrow("must be an object");
  });

  test.each([
    [() => editDistance("a", undefined), "two strings, got string and undefined"],
    [() => similarity(null, ["a"]), "two strings, got null and array"],
    [() => editDistance("a", "b", 5), "such as { max: 5 }"],
    [() => editDistance("a", "b", { maximum: 5 }), 'unknown option "maximum"'],
    [() => editDistance("a", "b", { max: -1 }), "got -1"],
    [() => editDistance("a", "b", { max: NaN }), "got NaN"],
    [() => editDistance("a", "b", { max: "5" }), "got string"],
    [() => check(undefined).not.toBeRelativeCloseTo("a"), "it is undefined"],
    [() => check("a").toBeRelativeCloseTo(null), "expected text"],
    [() => check("a").toBeRelativeCloseTo("a", { threshold: 70 }), "from 0 to 1"],
    [() => check("a").toBeRelativeCloseTo("a", { threshold: NaN }), "`threshold`"],
    [() => check("a").toBeRelativeCloseTo("a", { treshold: 1 }), "Did you mean `threshold`?"],
    [() => check("a").toBeAbsoluteCloseTo("a", { threshold: 0.8 }), "use `minSimilarity`"],
    [() => check("a").toBeAbsoluteCloseTo("a", { maxDistance: -1 }), "whole number"],
    [() => check("a").toBeAbsoluteCloseTo("a", { threshold: 1, maxDistance: 1 }), "only one"],
  ])("is an error that names its cause (%#)", (call, cause) => {
    const message = expect.stringContaining(cause);
    expect(thrownBy(call)).toMatchObject({ code: "invalid_argument", message });
  });

  test.each([
    ["too long", "a".repeat(2_000_001), "limit of 2000000"],
    ["too long after NFC", "\u0958".repeat(1_000_001), "limit of 2000000"],
    ["a tower of marks", `a${"\u0301\u0323".repeat(400_000)}`, "combining marks"],
  ])("a text that is %s is refused", (_, text, cause) => {
    const matcher = (a, b) => check(a).not.toBeRelativeCloseTo(b);
    for (const compare of [editDistance, similarity, matcher]) {
      const message = expect.stringContaining(cause);
      expect(thrownBy(() => compare("a", text))).toMatchObject({
        code: "input_too_large",
        message,
      });
    }
  });
});

describe("failure messages", () => {
  test("show each place that differs", () => {
    const expected = "Returns are accepted within 30 days of purchase.\nRefunds go to your card.";
    const received = "Returns are accepted within 90 days of purchase.\nRefunds go to your wallet.";
    const { message } = thrownBy(() =>
      assert(received).toBeRelativeCloseTo(expected, { threshold: 0.95 }),
    );
    expect(message).toMatchInlineSnapshot(`
      "expect(received).toBeRelativeCloseTo(expected)

      The texts are 6 edits apart, which is not close enough.

        Similarity 0.92 (1 - edits / longer length)
        Threshold  0.95 (inline option)
        Judge      edit distance

        Difference at line 1, column 29
          Expected  "Returns are accepted within «30» days of purchase.\\nRefunds go…"
          Received  "Returns are accepted within «90» days of purchase.\\nRefunds go…"
        Difference at line 2, column 20
          Expected  "… purchase.\\nRefunds go to your «card»."
          Received  "… purchase.\\nRefunds go to your «wallet».""
    `);
  });

  test("stay short when huge texts differ in many places", () => {
    const text = letters(400_000, 3);
    const message = messageFor(text.replaceAll("abc", "ABC"), text);
    expect(message).toContain(`line 1, column ${text.indexOf("abc") + 1}`);
    expect(message).toContain("Further differences");
    expect(message.length).toBeLessThan(1200);
  });

  test.each([
    ["ok ", "ok", "«ok »"],
    ["a\r\nb", "a\nb", String.raw`\r`],
    ["a\u00a0b", "a b", String.raw`\u{a0}`],
    ["pay\u200bment", "payment", String.raw`\u{200b}`],
    ["p\u0430y", "pay", "U+0430"],
    ["\u001b[2Jred", "red", String.raw`\u{1b}`],
    ["x\ud83d", "x\ud83e", "lone surrogates"],
  ])("make the difference between %j and %j visible", (received, expected, shown) => {
    expect(messageFor(received, expected)).toContain(shown);
  });

  test("say what `.not` found", () => {
    const { message } = thrownBy(() => assert("same").not.toBeAbsoluteCloseTo("same"));
    expect(message).toContain("expect(received).not.toBeAbsoluteCloseTo(expected)");
    expect(message).toContain("The texts are equal");
  });

  test("hide a private value wherever the excerpt cuts it", () => {
    const key = "zq9xv7wk3jq8zx5vw2kq";
    vi.stubEnv("OPENAI_API_KEY", key);
    for (const value of ["qzxjv.wkqzx@qzxjvwk.example", "4242 4242 4242 4242", key]) {
      for (let gap = 1; gap < 90; gap += 3) {
        const around = (word) => [value, word, value].join(" ".repeat(gap));
        for (const message of [messageFor(around("A"), around("B")), messageFor(around("A"), "")]) {
          expect(message).not.toMatch(/qz|zx|jv|wk|zq|xv|kq|4242|242 | 424|@/);
        }
      }
    }
  });

  test("leave out a mistyped copy of a private value", () => {
    const [card, typo] = ["Card 4242 4242 4242 4242.", "Card 4242 4242 4242 4243."];
    for (const message of [messageFor(card, typo), messageFor(typo, card)]) {
      expect(message).toContain("CARD_1");
      expect(message).not.toContain("424");
    }
  });

  test("tell two private values apart without showing them", () => {
    const [received, expected] = ["Write to ann@example.org.", "Write to anne@example.org."];
    const message = messageFor(received, expected);
    expect(message).toMatch(/Expected .*EMAIL_2.*\n.*Received .*EMAIL_1/);
    expect(message).not.toContain("example.org");
    expect(messageFor(received, expected, { config: { redact: false } })).toContain("«anne»@");
  });
});
