// Hands each kind of schema to its validator. Imported on first use.
import { isThenable, tagOf } from "../values.js";
import { type Issue, isStandardSchema } from "./standard.js";
import { asTheModelWrote, unwrap } from "./unwrap.js";

/** JSON would drop these or write them as `{}`, which accepts anything. */
function onlyJson(this: Record<string, unknown>, key: string, json: unknown): unknown {
  const value = this[key];
  if (isStandardSchema(value)) {
    throw new Error(
      `\`${key}\` is a schema of a library such as Zod, inside a plain object. Pass z.object({ ${key}: … }), or the like.`,
    );
  }
  if (isThenable(value)) throw new Error("it is or holds a promise. Await it first.");
  const tag = tagOf(json);
  if (tag === "RegExp") throw new Error(`\`${key}\` is a RegExp. Give its \`source\`.`);
  if (!/^(Object|Array|String|Number|Boolean|Null|Undefined|Module)$/.test(tag)) {
    throw new Error(`\`${key}\` is a ${tag}, which JSON cannot hold.`);
  }
  return json;
}

function textOf(schema: unknown): string {
  const isPlain = tagOf(schema) === "Object" && !("safeParse" in Object(schema));
  if (isPlain || typeof schema === "boolean" || isThenable(schema)) {
    return JSON.stringify(schema, onlyJson);
  }
  throw new Error(
    "it must be a JSON Schema object or a Standard Schema, such as Zod 3.24 or later.",
  );
}

/** With no `json`, it only throws if the schema cannot be used. */
export async function findIssues(
  given: unknown,
  json: string | null,
  received: unknown,
): Promise<readonly Issue[]> {
  const { schema, validate } = await unwrap(given);
  if (isStandardSchema(schema)) {
    if (json === null) return [];
    // A Standard Schema may ask for what JSON doesn't keep, such as a Date.
    const isOwnValue = typeof received !== "string";
    const result = await schema["~standard"].validate(isOwnValue ? received : JSON.parse(json));
    return result.issues ?? [];
  }
  const text = textOf(schema);
  json &&= asTheModelWrote(json, given);
  const { issuesOf } = await import("../../host/wasm/schema.js");
  const issues = issuesOf(text, validate !== undefined, json) as Issue[];
  return issues.length === 0 && validate && json !== null ? validate(json) : issues;
}
