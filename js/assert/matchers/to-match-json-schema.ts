import type { JsonSchemaCheck } from "../../host/wasm/core.js";
import type { Issue } from "../schema.js";
import { defineMatcher, type MatcherOptions } from "../matcher.js";
import { tagOf } from "../values.js";

export type JsonSchemaOptions = MatcherOptions & Pick<JsonSchemaCheck, "extract">;

type Validate = (
  value: unknown,
) => { issues?: readonly Issue[] } | Promise<{ issues?: readonly Issue[] }>;

/** By the schema's text, since a test often writes its schema inline, anew on each run. */
const compiled = new Map<string, (value: unknown) => Issue[]>();

async function validatorOf(schema: object | boolean): Promise<Validate> {
  const standard = (schema as { "~standard"?: { validate: Validate } } | undefined)?.["~standard"];
  if (standard) return (value) => standard.validate(value);
  const isPlain = tagOf(schema) === "Object" && !("safeParse" in Object(schema));
  if (!isPlain && typeof schema !== "boolean") {
    throw new Error(
      "it must be a JSON Schema object or a Standard Schema, such as Zod 3.24 or later.",
    );
  }
  const text = JSON.stringify(schema);
  const validate = compiled.get(text) ?? (await import("../schema.js")).compile(schema);
  compiled.set(text, validate);
  return (value) => ({ issues: validate(value) });
}

/**
 * Passes when a value, or a string of JSON, matches a JSON Schema (draft 7 or 2020-12) or a
 * Standard Schema such as Zod's. Await it: the validator is loaded on first use.
 *
 * @example
 * await expect(reply).toMatchJsonSchema(z.object({ id: z.number() }), { extract: true });
 */
export const toMatchJsonSchema = defineMatcher(
  (output: string, schema: object | boolean, options?: JsonSchemaOptions) => ({
    check: { kind: "jsonSchema", output },
    options,
    async callback(json: string | null, received: unknown) {
      const validate = await validatorOf(schema);
      if (json === null) return [];
      // A Standard Schema may ask for what JSON doesn't keep, such as a Date.
      const isOwnValue = typeof received !== "string" && "~standard" in Object(schema);
      const { issues = [] } = await validate(isOwnValue ? received : JSON.parse(json));
      return issues.map(({ message, path = [] }) => ({
        message,
        path: Array.from(path, (step) => String(typeof step === "object" ? step.key : step)),
      }));
    },
  }),
);
