import { check, expect as assert } from "adjudge";
import { expect, test } from "vitest";
import { z } from "zod";

const FENCE = "```";
const fenced = (text) => `Here you go:\n${FENCE}json\n${text}\n${FENCE}`;
const withId = {
  type: "object",
  required: ["id"],
  properties: { id: { type: "number" } },
  additionalProperties: false,
};
const paths = async (...[value, ...args]) =>
  (await check(value).toMatchJsonSchema(...args)).findings.map(({ quote }) => quote);

test.each([
  [
    "2020-12",
    { $schema: "https://json-schema.org/draft/2020-12/schema", prefixItems: [{ type: "string" }] },
  ],
  ["2020-12, undeclared", { prefixItems: [{ type: "string" }] }],
  ["7", { $schema: "http://json-schema.org/draft-07/schema#", items: [{ type: "string" }] }],
  [
    "7, by another spelling",
    { $schema: "https://json-schema.org/draft-07/schema", items: [{ type: "string" }] },
  ],
  ["7, undeclared", { items: [{ type: "string" }] }],
  ["none: Zod", z.tuple([z.string()])],
])("draft %s", async (_, schema) => {
  for (const good of [["a"], '["a"]'])
    expect((await assert(good).toMatchJsonSchema(schema)).score).toBe(1);
  for (const bad of [[1], "[1]"]) expect(await paths(bad, schema)).toEqual(["/0"]);
});

test("a failure gives every path", async () => {
  expect(await paths({ "a/b": 1 }, withId)).toEqual(["/id", "/a~1b"]);
  expect(await paths({}, { required: ["constructor"] })).toEqual(["/constructor"]);
  expect(await paths('"no"', { format: "date" })).toEqual(["(root)"]);
  await expect(assert({ id: "1" }).toMatchJsonSchema(withId)).rejects.toThrow(
    /"\/id"[^]*must be number/,
  );
});

test("two schemas with one $id stay apart", async () => {
  expect(await paths(1, { $id: "x", type: "number" })).toEqual([]);
  expect(await paths(1, { $id: "x", type: "string" })).toEqual(["(root)"]);
});

test("a Standard Schema sees the value itself, and may be asynchronous", async () => {
  const schema = z.object({ at: z.date() }).refine(async ({ at }) => at.getTime() > 0);
  expect(await paths({ at: new Date(1) }, schema)).toEqual([]);
  expect(await paths({ at: new Date(0) }, schema)).toEqual(["(root)"]);
});

test("a code fence fails as the reason, unless extract is set", async () => {
  await expect(assert(fenced('{"id":1}')).toMatchJsonSchema(withId)).rejects.toThrow(
    /inside a code fence.*extract/,
  );
  const extracted = (text, schema = withId) =>
    check(text).toMatchJsonSchema(schema, { extract: true });
  for (const text of [
    fenced('{"id":1}'),
    '{"id":1}',
    `${FENCE}{"id":1}${FENCE}`,
    `${FENCE}sh\nls\n${FENCE}\n${fenced('{"id":1}')}`,
  ]) {
    expect((await extracted(text)).pass).toBe(true);
  }
  expect((await extracted(fenced(`{"code":"${FENCE}js"}`), { type: "object" })).pass).toBe(true);
  expect((await extracted(fenced('{"id":"1"}'))).pass).toBe(false);
  expect((await extracted(fenced("{id:1}"))).reasoning).toContain("in the code fence is not JSON");
  expect((await extracted(fenced('{"id":1}').repeat(2))).reasoning).toContain("Several");
});

test.each(["Sure!", '{"id":1} thanks', "[".repeat(100_000)])(
  "text that is not JSON fails",
  async (text) => {
    expect(await check(text).toMatchJsonSchema(true)).toMatchObject({
      pass: false,
      reasoning: expect.stringContaining("cannot be parsed"),
    });
  },
);

test.each([
  [{ type: "strng" }],
  [{ $ref: "#/missing" }],
  [{ $schema: "urn:other" }],
  ["an object"],
  [undefined],
  [[]],
  [new Map()],
])("the schema %j is an error, under .not and for any output", async (schema) => {
  for (const output of ["{}", "Sure!"]) {
    await expect(check(output).not.toMatchJsonSchema(schema)).rejects.toThrow(
      "The schema cannot be used",
    );
  }
});

test.each([
  [{ type: "array", minLength: 1 }, "minItems"],
  [{ type: "string", maximum: 2 }, "maxLength"],
  [{ type: "object", items: { type: "string" } }, "properties"],
])("a keyword of another type, as in %j, is an error", async (schema, advice) => {
  await expect(check([]).toMatchJsonSchema(schema)).rejects.toThrow(
    new RegExp(`checks nothing.*${advice}`),
  );
});

const filled = { type: "array", minItems: 1 };

test.each([
  ["Gemini's", { type: "ARRAY", minItems: "1" }],
  ["Mistral's", { type: "json_schema", jsonSchema: { name: "list", schemaDefinition: filled } }],
  [
    "a LangChain strategy's",
    [{ schema: filled, tool: { type: "function", function: { parameters: filled } } }],
  ],
])("%s schema is read", async (_, schema) => {
  const verdicts = await Promise.all(
    [[], [1]].map((value) => check(value).toMatchJsonSchema(schema)),
  );
  expect(verdicts.map(({ pass }) => pass)).toEqual([false, true]);
});
