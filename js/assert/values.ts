// Turns users' JavaScript values into the text and plain data that the core reads.
import { AdjudgeError, describeError } from "../host/error.js";
import type { Form } from "../host/wasm/core.js";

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

/** An image or a file in a chat message. No check reads one. */
function isAttachment(holder: Record<string, unknown>, key: string, value: object): boolean {
  const isBytes = ArrayBuffer.isView(value) || tagOf(value) === "ArrayBuffer";
  // Bedrock's are the one field of their object.
  const isAlone = /^(bytes|redactedContent)$/.test(key) && Object.keys(holder).length === 1;
  const isTyped =
    "mediaType" in holder ||
    "mimeType" in holder ||
    /^(image|file|data)$/.test(String(holder.type));
  return isBytes && (isAlone || isTyped);
}

/** The AI SDK's steps keep the HTTP exchange and the app's own objects, which JSON may not hold. */
function isBookkeeping(holder: Record<string, unknown>, key: string): boolean {
  const isKept = /^(request|response|(runtime|tools)Context|experimental_context)$/.test(key);
  return isKept && Boolean(holder.finishReason && holder.usage) && "warnings" in holder;
}

/** JSON would write most built-in objects as `{}`, and a check of that would check nothing. */
function revealed(this: Record<string, unknown>, key: string, json: unknown): unknown {
  // A Buffer has turned itself into a list of numbers by now.
  const value = ArrayBuffer.isView(this[key]) ? this[key] : json;
  if (typeof value === "bigint") return String(value);
  if (typeof value === "string") return value.toWellFormed();
  if (typeof value !== "object" || value === null || Array.isArray(value)) return value;
  if (isAttachment(this, key, value)) return "(a file)";
  if (isBookkeeping(this, key)) return undefined;
  // A result of OpenAI's Agents SDK has only getters.
  if ("newItems" in value && "history" in value && "finalOutput" in value) {
    const { history, interruptions } = value as { history: unknown; interruptions?: unknown[] };
    return { history, finalOutput: (interruptions?.length ? null : value.finalOutput) ?? null };
  }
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
    const json =
      value === null ? undefined : (JSON.stringify(value, revealed) as string | undefined);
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
