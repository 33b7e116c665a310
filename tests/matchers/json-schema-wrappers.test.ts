import { check } from "adjudge";
import { generateText, jsonSchema, Output, tool, zodSchema } from "ai";
import * as openai from "openai/helpers/zod";
import { expect, test } from "vitest";
import { z } from "zod";
import { scriptedModel } from "../support/ai-model.ts";

const schema = { type: "object", required: ["id"], properties: { id: { type: "number" } } };
const zod = z.object({ id: z.number().refine((id) => id !== 13, "is unlucky") });
const name = "order";
const paths = async (value, wrapper) =>
  (await check(value).toMatchJsonSchema(wrapper)).findings.map(({ quote }) => quote);

const fromZod = {
  zodSchema: zodSchema(zod),
  tool: tool({ description: "Finds an order", inputSchema: zod }),
  "a tool of zodSchema": tool({ inputSchema: zodSchema(zod) }),
  "Output.object": Output.object({ schema: zod }),
  zodResponseFormat: openai.zodResponseFormat(zod, name),
  zodTextFormat: openai.zodTextFormat(zod, name),
  zodFunction: openai.zodFunction({ name, parameters: zod }),
  zodResponsesFunction: openai.zodResponsesFunction({ name, parameters: zod }),
  "a name and a Zod schema": { name, schema: zod },
};

test.each(
  Object.entries({
    ...fromZod,
    jsonSchema: jsonSchema(schema),
    "a lazy jsonSchema": jsonSchema(async () => schema),
    "a name and a schema": { name, strict: true, schema },
    "a name and parameters": { name, description: "Finds an order", parameters: schema },
    "OpenAI's response format": { type: "json_schema", json_schema: { name, schema } },
    "OpenAI's tool": { type: "function", function: { name, parameters: schema } },
    "Anthropic's tool": { name, input_schema: schema },
    "Anthropic's output": { format: { type: "json_schema", schema } },
    "MCP's tool": { name, inputSchema: schema },
    "Bedrock's tool": { toolSpec: { name, inputSchema: { json: schema } } },
    "Gemini's config": {
      responseSchema: { type: "OBJECT", required: ["id"], properties: { id: { type: "NUMBER" } } },
    },
  }),
)("the schema in %s is used", async (_, wrapper) => {
  expect((await check('{"id":1}').toMatchJsonSchema(wrapper)).pass).toBe(true);
  for (const bad of ['{"id":"1"}', {}]) expect(await paths(bad, wrapper)).toEqual(["/id"]);
});

test.each(Object.entries(fromZod))("%s keeps its refinements", async (_, wrapper) => {
  expect((await check({ id: 13 }).toMatchJsonSchema(wrapper)).reasoning).toBe("At /id: is unlucky");
});

test("Output.array takes its result, its list and the model's text", async () => {
  const output = Output.array({ element: zod });
  const model = scriptedModel([{ type: "text", text: '{"elements":[{"id":1}]}' }]);
  const result = await generateText({ model, prompt: "List the orders.", output });
  for (const good of [result, result.output, result.text]) {
    expect((await check(good).toMatchJsonSchema(output)).pass).toBe(true);
  }
  expect(await paths([{ id: "1" }], output)).toEqual(["/elements/0/id"]);
});

test("what Zod writes is read as JSON Schema, with the formats that it makes up", async () => {
  const fields = { a: z.cuid(), b: z.ulid(), c: z.email(), d: z.string().startsWith("x-") };
  const good = { a: "cjld2cjxh0000qzrmn831i7rn", b: "01ARZ3NDEKTSV4RRFFQ69G5FAV", c: "a@b.co" };
  for (const target of ["draft-2020-12", "draft-07", "draft-04"]) {
    const written = z.toJSONSchema(z.object(fields), { target });
    expect(await paths({ ...good, d: "x-1" }, written)).toEqual([]);
    expect(await paths({ ...good, d: "y", e: 1 }, written)).toEqual(["/d", "/e"]);
  }
});

test.each([
  ["a raw Zod shape", { id: z.number() }, "Pass z.object({ id: … })"],
  ["a shape with a `schema`", { id: z.number(), schema: z.string() }, "Pass z.object"],
  ["Zod in `properties`", { type: "object", properties: { id: z.number() } }, "Pass z.object"],
  ["a property `format`", { id: { type: "number" }, format: { type: "string" } }, "a property"],
  ["two schemas", { name, inputSchema: schema, outputSchema: schema }, "Pass the one"],
  ["an unknown wrapper", { name, shape_of_reply: schema }, "`shape_of_reply`"],
  ["a wrapper of nothing", { name, parameters: {} }, "accepts every value"],
  ["a slip in a wrapper", jsonSchema({ type: "object", requried: ["id"] }), "`required`"],
  ["Output.text", Output.text(), "is not a type"],
  ["JSON mode", { type: "json_object" }, "is not a type"],
  ["a promise", Promise.resolve(schema), "Await it"],
  ["a RegExp", { type: "string", pattern: /a/ }, "its `source`"],
  ["a constructor", { properties: { id: Number } }, "`id` is a Function"],
])("%s is an error", async (_, given, advice) => {
  await expect(check("{}").not.toMatchJsonSchema(given)).rejects.toThrow(advice);
});
