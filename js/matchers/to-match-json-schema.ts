import type { ValidateFunction } from "ajv";
import type { JsonSchemaCheck } from "#wasm/core";
import { defineMatcher, type MatcherOptions } from "../core/matcher.js";
import { tagOf } from "../core/values.js";

export type JsonSchemaOptions = MatcherOptions & Pick<JsonSchemaCheck, "extract">;

interface Issue {
  message: string;
  path?: readonly (PropertyKey | { key: PropertyKey })[];
}
type Validate = (
  value: unknown,
) => { issues?: readonly Issue[] } | Promise<{ issues?: readonly Issue[] }>;

/** By the schema's text, since a test often writes its schema inline, anew on each run. */
const compiled = new Map<string, ValidateFunction>();

async function compile(schema: object | boolean): Promise<ValidateFunction> {
  const [{ Ajv }, { Ajv2020 }, formats] = await Promise.all([
    import("ajv"),
    import("ajv/dist/2020.js"),
    import("ajv-formats"),
  ]);
  const options = { allErrors: true, strict: false, logger: false, ownProperties: true } as const;
  const { $schema, $async, ...body } = schema as { $schema?: unknown; $async?: unknown };
  if ($async) throw new Error("$async is not part of JSON Schema.");
  const latest = new Ajv2020(options);
  // The draft's URI is written in several ways, and a schema with none may be of either draft.
  const isDraft7 = $schema
    ? /draft-0[67]/.test(JSON.stringify($schema))
    : !latest.validateSchema(body);
  const isKnown =
    typeof schema === "object" && (isDraft7 || /2020-12/.test(JSON.stringify($schema)));
  const ajv = isDraft7 ? new Ajv(options) : latest;
  formats.default.default(ajv);
  return ajv.compile(isKnown ? body : schema);
}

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
  const validate = compiled.get(text) ?? (await compile(schema));
  compiled.set(text, validate);
  return (value) => ({
    issues: (validate(value) ? [] : (validate.errors ?? [])).map(
      ({ instancePath, params, message }) => {
        const steps = instancePath.split("/").slice(1);
        const path = steps.map((step) => step.replaceAll("~1", "/").replaceAll("~0", "~"));
        const name = (params.missingProperty ??
          params.additionalProperty ??
          params.unevaluatedProperty) as string | undefined;
        const allowed = params.allowedValues ? `: ${JSON.stringify(params.allowedValues)}` : "";
        return {
          path: name === undefined ? path : [...path, name],
          message: `${message}${allowed}`,
        };
      },
    ),
  });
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
