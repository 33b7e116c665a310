// Copies users' values as plain JSON. No value may throw or be too large to send, since a runner
// would then lose the test's result.
import { tagOf } from "../assert/values.js";

/** In characters. The first is also the default limit on a judge's input. */
const VALUE_LIMIT = 500_000;
const ATTEMPT_LIMIT = 20_000_000;
const MAX_DEPTH = 32;
/** Past a limit there is still room for short fields, so that one long text costs no others. */
const SHORT_TEXT = 200;
const RESERVE = 20_000;
/** What a value costs besides its characters. */
const OVERHEAD = 4;

/** Leaves out the last word and number too: half of a key or card would escape redaction. */
export function cut(text: string, length: number): string {
  const tail = Math.max(length - SHORT_TEXT, 0);
  const kept = text.slice(0, tail) + text.slice(tail, length).replace(/[\d\s().+-]*[!-~]*$/, "");
  return `${kept} [cut from ${text.length.toLocaleString("en-US")} characters]`;
}

/** One for each attempt at a test, whose values share a limit. */
export class Snapshots {
  #attemptRoom = ATTEMPT_LIMIT;
  #room = 0;
  readonly #ancestors: object[] = [];

  take(value: unknown): unknown {
    const room = (this.#room = Math.max(Math.min(VALUE_LIMIT, this.#attemptRoom), 0));
    const copy = this.#read(() => value);
    this.#attemptRoom -= room - this.#room;
    return copy;
  }

  get isFull(): boolean {
    return this.#attemptRoom <= 0;
  }

  text(text: string): string {
    return this.take(text) as string;
  }

  /** Getters, proxies and `toJSON` may all throw. */
  #read(get: () => unknown): unknown {
    try {
      return this.#copy(get());
    } catch {
      return "[unreadable]";
    }
  }

  #copy(value: unknown): unknown {
    if (typeof value === "string") return this.#string(value);
    this.#room -= OVERHEAD;
    if (value === undefined || value === null || typeof value === "boolean") return value;
    if (typeof value === "number") return Number.isFinite(value) ? value : String(value);
    if (typeof value === "function") return this.#string(`[function ${value.name}]`);
    if (typeof value !== "object") return this.#string((value as bigint | symbol).toString());
    if (this.#ancestors.includes(value)) return "[circular]";
    if (this.#ancestors.length === MAX_DEPTH) return "[nested too deep]";
    this.#ancestors.push(value);
    try {
      return this.#object(value);
    } finally {
      this.#ancestors.pop();
    }
  }

  #string(text: string): string {
    const room = Math.max(this.#room, SHORT_TEXT);
    this.#room -= Math.min(text.length, room) + OVERHEAD;
    return (text.length > room ? cut(text, room) : text).toWellFormed();
  }

  #object(value: object): unknown {
    if (Array.isArray(value)) return this.#list(value);
    const tag = tagOf(value);
    if (ArrayBuffer.isView(value)) return `[${tag} of ${value.byteLength} bytes]`;
    if (tag === "Set") return this.#list([...(value as Set<unknown>)]);
    if (tag === "Map") return this.#copy(Object.fromEntries(value as Map<string, unknown>));
    if (tag === "RegExp" || tag === "String") return this.#string((value as RegExp).toString());
    const keys = Object.keys(value);
    if (tag === "Error" || value instanceof Error) {
      return this.#fields(value, [...new Set(["name", "message", "cause", ...keys])]);
    }
    const { toJSON } = value as { toJSON?: unknown };
    const json: unknown = typeof toJSON === "function" ? toJSON.call(value) : value;
    if (json !== value) return this.#copy(json);
    return tag !== "Object" && keys.length === 0 ? `[${tag}]` : this.#fields(value, keys);
  }

  #list(items: unknown[]): unknown[] {
    const copy: unknown[] = [];
    while (copy.length < items.length && this.#room > -RESERVE) {
      copy.push(this.#read(() => items[copy.length]) ?? null);
    }
    return copy.length < items.length ? [...copy, `[${items.length - copy.length} more]`] : copy;
  }

  #fields(value: object, keys: string[]): object {
    const entries: [string, unknown][] = [];
    for (const [index, key] of keys.entries()) {
      if (this.#room <= -RESERVE) {
        entries.push(["...", `[${keys.length - index} more]`]);
        break;
      }
      const copy = this.#read(() => (value as Record<string, unknown>)[key]);
      if (copy !== undefined) entries.push([this.#string(key), copy]);
    }
    return Object.fromEntries(entries);
  }
}
