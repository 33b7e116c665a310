import type { JsonSchemaCheck } from "../../host/wasm/core.js";
import { defineMatcher, type MatcherOptions } from "../matcher.js";

export type JsonSchemaOptions = MatcherOptions & Pick<JsonSchemaCheck, "extract">;

/**
 * Passes when a value, or a string of JSON, matches a JSON Schema, a Standard Schema such as
 * Zod's, or the schema in an SDK's tool or response format. Await it.
 *
 * @example
 * await expect(reply).toMatchJsonSchema(z.object({ id: z.number() }), { extract: true });
 */
export const toMatchJsonSchema = defineMatcher(
  (output: string, schema: object | boolean, options?: JsonSchemaOptions) => ({
    check: { kind: "jsonSchema", output },
    options,
    async callback(json: string | null, received: unknown) {
      const { findIssues } = await import("../schema/index.js");
      // If the core has read the JSON out of a reply, the value received is only its wrapper.
      const issues = await findIssues(schema, json, json === output ? received : json);
      return issues.map(({ message, path = [] }) => ({
        message,
        path: Array.from(path, (step) => String(typeof step === "object" ? step.key : step)),
      }));
    },
  }),
);
