// Turns users' JavaScript values into the text and plain data that the core reads.
import { AdjudgeError, describeError } from "../host/error.js";
import type { Form } from "../host/wasm/core.js";
import { A_FILE, forJson, isAttachment, isToolResult } from "./sdk-values.js";

const MAX_OPTION_DEPTH = 64;

/** The key of a stream that has been read. Its value is the JSON of the list of chunks. */
export const STREAMED: unique symbol = Symbol.for("adjudge.streamed");

export interface Streamed {
  [STREAMED]: string;
  chunks: unknown[];
}

export function isThenable(value: unknown): boolean {
  return typeof (value as PromiseLike<unknown> | null | undefined)?.then === "function";
}

/** Such as "Object", "Map" or "Response". Unlike `instanceof`, it holds across realms. */
export function tagOf(value: unknown): string {
  return Object.prototype.toString.call(value).slice(8, -1);
}

/** JSON would write most built-in objects as `{}`, and a check of that would check nothing. */
function revealed(
  holder: Record<string, unknown>,
  key: string,
  json: unknown,
  inResults: WeakSet<object>,
): unknown {
  // A Buffer has turned itself into a list of numbers by now.
  const value = ArrayBuffer.isView(holder[key]) ? holder[key] : json;
  if (typeof value === "bigint") return String(value);
  if (typeof value === "string") return value.toWellFormed();
  if (typeof value === "function" && key === "text" && !("candidates" in holder)) {
    throw new Error("its `text` is a function. Call it first");
  }
  if (typeof value !== "object" || value === null) return value;
  if (inResults.has(holder) || isToolResult(holder, key)) inResults.add(value);
  if (Array.isArray(value)) return value;
  const isBytes = ArrayBuffer.isView(value) || tagOf(value) === "ArrayBuffer";
  if (isBytes && (inResults.has(value) || isAttachment(holder, key))) return A_FILE;
  const plain = forJson(holder, key, value);
  if (plain !== value) return plain;
  if (isThenable(value)) throw new Error("it is or holds a promise. Await it first");
  const tag = tagOf(value);
  if (tag === "Map") return Object.fromEntries(value as Map<string, unknown>);
  if (tag === "Set") return [...(value as Set<unknown>)];
  if (tag === "Error") return { ...value, message: (value as Error).message };
  // Such as a Response, or a class with only private fields. A plain object has no grandparent.
  const isInstance =
    Object.getPrototypeOf(Object.getPrototypeOf(value) ?? Object.prototype) !== null;
  const isOpaque = isInstance && Object.keys(value).length === 0;
  if (isOpaque || ArrayBuffer.isView(value) || Symbol.asyncIterator in value) {
    throw new Error(
      `it is or holds a ${tag === "Object" ? value.constructor.name : tag}. Read its text first`,
    );
  }
  return value;
}

/** How the core is to take the text that `toText` makes of a value, unless as it is. */
export function formOf(value: unknown): Form | undefined {
  if (typeof value !== "object" || value === null) return undefined;
  return STREAMED in value ? "stream" : "value";
}

/** A string as it is, and any other real value as its JSON. */
export function toText(value: unknown, name: string): string {
  if (typeof value === "string") return value;
  if (typeof value === "number" || typeof value === "bigint") return String(value);
  if (formOf(value) === "stream") return (value as Streamed)[STREAMED];
  try {
    const inResults = new WeakSet<object>();
    const json =
      value === null
        ? undefined
        : (JSON.stringify(value, function (this: Record<string, unknown>, key, json) {
            return revealed(this, key, json, inResults);
          }) as string | undefined);
    if (json !== undefined) return json;
    throw new Error(`it is ${value === null ? "null" : typeof value}`);
  } catch (error) {
    const [problem] = describeError(error).split("\n");
    throw new AdjudgeError("invalid_argument", `The ${name} cannot be checked: ${problem}.`);
  }
}

/**
 * Options as JSON data. What JSON cannot hold (NaN, a function, a client) becomes a value that
 * the core rejects wherever it expects something else, where null would pass as "not set".
 */
export function toData(value: unknown, depth = 0): unknown {
  if (typeof value === "function") return "a function";
  if (typeof value === "symbol" || typeof value === "bigint") return String(value);
  if (typeof value === "number") return Number.isFinite(value) ? value : String(value);
  if (typeof value !== "object" || value === null) return value;
  if (depth === MAX_OPTION_DEPTH) {
    const problem = `An argument is circular, or nested more than ${MAX_OPTION_DEPTH} deep.`;
    throw new AdjudgeError("invalid_argument", problem);
  }
  if (Array.isArray(value)) return value.map((item) => toData(item, depth + 1));
  if (tagOf(value) === "Date") return (value as Date).toJSON();
  if ("asymmetricMatch" in value) {
    throw new AdjudgeError(
      "invalid_argument",
      "An argument holds an asymmetric matcher, such as expect.any(). Give a plain value, or leave it out.",
    );
  }
  if (tagOf(value) !== "Object") return { [tagOf(value)]: true };
  // Every assertion comes here, and a loop is quicker than `Object.fromEntries`.
  const data: Record<string, unknown> = {};
  for (const key of Object.keys(value)) {
    const item = toData((value as Record<string, unknown>)[key], depth + 1);
    if (item === undefined) continue;
    if (key !== "__proto__") data[key] = item;
    else Object.defineProperty(data, key, { value: item, enumerable: true });
  }
  return data;
}
