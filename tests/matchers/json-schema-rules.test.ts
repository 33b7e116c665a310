import { check } from "adjudge";
import { describe, expect, test, vi } from "vitest";

const DRAFT_7 = "http://json-schema.org/draft-07/schema#";
const verdictOf = (value, schema) => check(JSON.stringify(value)).toMatchJsonSchema(schema);
const passes = async (value, schema) => (await verdictOf(value, schema)).pass;
const range = (length, item) => Array.from({ length }, (_, index) => item(index));

test("the validator loads where `crypto` is stubbed", async () => {
  vi.stubGlobal("crypto", { randomUUID: () => "1" });
  expect(await passes([1, 2], { uniqueItems: true }).finally(vi.unstubAllGlobals)).toBe(true);
});

describe("a mistake", () => {
  test.each([
    [{ type: "object", requried: ["id"] }, "`requried` is not a keyword. Did you mean `required`?"],
    [{ items: { properties: { a: { max_length: 3 } } } }, /at \/items\/properties\/a, .*maxLength/],
    [{ type: "string", regex: "^a" }, "`pattern`"],
    [{ type: "number", min: 1 }, "`minimum`"],
    [{ type: "string", maxWords: 5 }, "maxLength"],
    [{ type: "array", item: { type: "string" } }, "`items`"],
    [{ ref: "#/$defs/a", type: "object" }, "`$ref`"],
    [{ type: "int" }, 'Did you mean "integer"?'],
    [{ type: "string", format: "emial" }, 'Did you mean "email"?'],
    [{ type: "string", format: "datetime", pattern: "^2" }, 'Did you mean "date-time"?'],
    [{ type: "string", format: "phone" }, "Add a `pattern`"],
    [{ id: { type: "number" } }, "`id` looks like a property"],
    [{ title: { type: "string" } }, "`title` looks like a property"],
    [{ type: "object", id: "number" }, "`id` looks like a property"],
    [{ properties: { id: { type: "number", required: true } } }, "a list of names"],
    [{ properties: { additionalProperties: false } }, "Put it beside"],
    [{ $schema: DRAFT_7, type: "array", prefixItems: [false] }, "means nothing in draft-07"],
    [{ prefixItems: [false], additionalItems: false }, "Use `items`"],
    [{ $ref: "#/components/A", components: { A: { tpye: "object" } } }, "`type`"],
    [{ $ref: "https://example.invalid/order.json" }, "nothing is fetched"],
    [{ pattern: "(" }, "not a regular expression"],
    [{ description: "An order" }, "accepts every value"],
    [{ id: 1, status: "paid" }, "accepts every value"],
    [{ $defs: { order: { type: "object" } } }, "accepts every value"],
    [{ properties: { id: { description: "Its number" } }, required: [] }, "accepts every value"],
    [{ anyOf: [{ type: "string" }, {}] }, "accepts every value"],
    [{ $ref: "#" }, "accepts every value"],
  ])("in %j is an error that names the fix", async (schema, advice) => {
    for (const output of ["{}", "Sure!"]) {
      await expect(check(output).not.toMatchJsonSchema(schema)).rejects.toThrow(advice);
    }
  });

  test("of any one dropped, doubled or swapped letter in a keyword is found", async () => {
    const rules = {
      required: ["a"],
      enum: [1],
      items: false,
      minimum: 1,
      properties: { a: false },
    };
    for (const [keyword, value] of Object.entries(rules)) {
      const slips = range(keyword.length - 1, (at) => {
        const [before, [a, b], after] = [
          keyword.slice(0, at),
          keyword.slice(at),
          keyword.slice(at + 2),
        ];
        return [b, a + a + b, b + a].map((middle) => before + middle + after);
      });
      for (const slip of slips.flat()) {
        const schema = { type: "object", [slip]: value };
        await expect(verdictOf({}, schema), slip).rejects.toThrow(`Did you mean \`${keyword}\``);
      }
    }
  });

  test("is not seen in annotations, data or the names of properties", async () => {
    const schema = {
      type: "object",
      example: { type: "string", requried: 1 },
      default: { type: "object" },
      "x-order": 1,
      "x-min": { type: "number" },
      note: "For the warehouse",
      tsType: "string",
      propertyOrdering: ["requried"],
      discriminator: { propertyName: "kind" },
      errorMessage: { type: "Give an object" },
      properties: {
        requried: { const: { tpye: 1 } },
        required: { type: "boolean" },
        phone: { format: "phone", pattern: "^\\+" },
        secret: { type: "string", format: "password" },
      },
    };
    expect(await passes({ requried: { tpye: 1 }, phone: "+1" }, schema)).toBe(true);
    expect(await passes({ required: 1 }, schema)).toBe(false);
  });
});

const tree = {
  $id: "https://example.invalid/tree",
  $dynamicAnchor: "node",
  properties: { children: { items: { $dynamicRef: "#node" } } },
};

test.each([
  [{ multipleOf: 0.01 }, 19.99, 19.995],
  [{ multipleOf: 0.1 }, 0.3, 0.35],
  [{ pattern: "^\\d{3}\\-\\d{4}$" }, "555-1234", "555 1234"],
  [{ pattern: "^[\\w-.]+\\@\\<{\\d}\\>$" }, "a-b.c@<{1}>", "a b@<{1}>"],
  [{ pattern: "^\\p{Lu}\\d$" }, "É1", "É٣"],
  [{ pattern: "^(?!admin)(\\w)\\1" }, "bb", "ab"],
  [{ patternProperties: { "^[\\w-]+$": { type: "number" } } }, { "a-b": 1 }, { "a-b": "1" }],
  [{ type: "string", nullable: true }, null, 1],
  [{ minimum: 0, exclusiveMinimum: true }, 1, 0],
  [{ maxLength: 2 }, "a\ud83d", "ab\ud83d"],
  [{ anyOf: [{ enum: [] }, { type: "string" }] }, "a", 1],
  [{ allOf: [{ properties: { a: true } }], unevaluatedProperties: false }, { a: 1 }, { b: 1 }],
  [{ contains: { type: "string" }, unevaluatedItems: false }, ["a", "b"], ["a", 1]],
  [
    {
      $dynamicAnchor: "node",
      $id: "strict",
      $ref: tree.$id,
      unevaluatedProperties: false,
      $defs: { tree },
    },
    { children: [{ children: [] }] },
    { children: [{ childern: [] }] },
  ],
  [{ $ref: "#/components/A", components: { A: { type: "string" } } }, "a", 1],
  [{ $schema: DRAFT_7, format: "uuid" }, "123e4567-e89b-12d3-a456-426614174000", "123"],
  [{ format: "email" }, "ana@example.com", "ana@example"],
  [{ format: "idn-email" }, "josé@müller.de", "josé"],
  [{ format: "url" }, "https://example.com/a?b[]=é", "example.com"],
  [{ format: "iso-date-time" }, "2026-02-28 10:00:00", "2026-02-30 10:00:00"],
  [{ format: "byte" }, "YQ==", "YQ="],
  [{ format: "int32" }, 2 ** 31 - 1, 2 ** 31],
])("%j accepts %j and not %j", async (schema, good, bad) => {
  expect([await passes(good, schema), await passes(bad, schema)]).toEqual([true, false]);
});

test("a failure in a union is told from the branch that was meant", async () => {
  const branch = (kind, size) => ({ type: "object", properties: { kind: { const: kind }, size } });
  const schema = { anyOf: [{ type: "null" }, branch("a", { maximum: 1 }), branch("b", false)] };
  expect((await verdictOf({ kind: "a", size: 2 }, schema)).reasoning).toBe(
    "At /size: must be <= 1",
  );
  expect((await verdictOf(1, schema)).reasoning).toContain("must be null, or must be object");
});

// Each of these would outlast the test's timeout if its time grew faster than its input.
describe("costly input", () => {
  const sentence = "The quick brown fox jumps over the lazy old dogs!";

  test("a pattern cannot hang the run", async () => {
    expect(await passes(sentence, { pattern: "^(\\w+\\s?)*$" })).toBe(false);
    for (const pattern of ["^(\\w+\\s?)*(?<!x)$", "^(\\w+\\s?)*\\1$"]) {
      for (const schema of [{ pattern }, { not: { pattern } }]) {
        await expect(verdictOf(sentence, schema)).rejects.toThrow("backtracks too much");
      }
    }
  });

  test("`uniqueItems` and `url` take a large value", async () => {
    const items = range(100_000, (id) => ({ id }));
    expect(await passes([...items, { id: 99_999 }], { uniqueItems: true })).toBe(false);
    expect(await passes(`http://${"a:".repeat(500_000)} `, { format: "url" })).toBe(false);
  });

  test("a recursive union fails a deep value", async () => {
    const branch = (op) => ({
      type: "object",
      properties: { op: { const: op }, of: { $ref: "#" } },
    });
    const schema = { anyOf: ["not", "all", "any"].map(branch) };
    const nested = (depth) => (depth === 0 ? 1 : { op: "not", of: nested(depth - 1) });
    expect((await verdictOf(nested(3), schema)).reasoning).toContain("At /of/of/of:");
    expect(await passes(nested(100), schema)).toBe(false);
  });

  test("what is too deep is an error, and harms no later check", async () => {
    const deep = "[".repeat(5000) + "]".repeat(5000);
    await expect(check(deep).not.toMatchJsonSchema(false)).rejects.toThrow("nested 128 deep");
    const links = range(20_000, (at) => ({ minLength: 1, $ref: `#/$defs/${at + 1}` }));
    const chain = { $ref: "#/$defs/0", $defs: { ...[...links, false] } };
    await expect(verdictOf("a", chain)).rejects.toThrow("references go too deep");
    expect(await passes(1, { type: "number" })).toBe(true);
  });
});
