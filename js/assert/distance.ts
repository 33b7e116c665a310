// Hands two texts to the core's edit distance kernel, and normalizes them when it needs that.
import { AdjudgeError, rethrow } from "../host/error.js";
import type { MatcherOptions, Plan } from "./matcher.js";
import { formOf, toData, toText } from "./values.js";
import { type EditScale, type Verdict, core } from "../host/wasm/core.js";

export interface EditDistanceOptions {
  /** Stops counting past this many edits. The result is then `max + 1`. */
  max?: number;
}

/** More edits than any two texts within the size limit can need. */
const NO_MAX = 2 ** 29;

/** Up to this many units, a loop copies faster than a call into the runtime. */
const LOOP_UNITS = 72;
/** The buffer starts with room for this many, and no limit is near. */
const LEAST_UNITS = 1024;

/** Up to this many, it costs little if a failing assertion is counted a second time. */
const SHORTCUT_UNITS = 8192;

/** The time that `normalize` takes grows with the square of a run of combining marks. */
const MAX_MARKS = 1000;
const TOO_MANY_MARKS = new RegExp(`\\p{M}(?<!\\p{M}\\p{M})\\p{M}{${MAX_MARKS}}`, "u");

// Views of the core's buffer. They turn empty when its memory grows.
let units = new Uint16Array();
/** Node and Deno copy a string into this at memory speed. Browsers have no such call. */
let bytes: Buffer | undefined;

function reserve(length: number): void {
  const address = core().reserveTexts(length);
  const { buffer } = core().wasmMemory();
  units = new Uint16Array(buffer, address, length);
  bytes = (globalThis.Buffer as typeof Buffer | undefined)?.from(buffer, address, 2 * length);
}

function copy(text: string, at: number): void {
  if (bytes && text.length > LOOP_UNITS) bytes.write(text, 2 * at, "utf16le");
  else copyByLoop(text, at, units);
}

function copyByLoop(text: string, at: number, target: Uint16Array): void {
  let index = 0;
  // V8 does not unroll this, and checks the string and the array again at each turn.
  for (; index + 4 <= text.length; index += 4) {
    const first = text.charCodeAt(index);
    const second = text.charCodeAt(index + 1);
    const third = text.charCodeAt(index + 2);
    const fourth = text.charCodeAt(index + 3);
    target[at + index] = first;
    target[at + index + 1] = second;
    target[at + index + 2] = third;
    target[at + index + 3] = fourth;
  }
  for (; index < text.length; index++) target[at + index] = text.charCodeAt(index);
}

function requireComparableLength(text: string): void {
  if (text.length <= LEAST_UNITS) return;
  try {
    core().requireComparableLength(text.length);
  } catch (thrown) {
    rethrow(thrown);
  }
}

/** Writes `a` and then `b` into the core's buffer, and returns where they end. */
function load(a: string, b: string): number {
  const end = a.length + b.length;
  if (end > LEAST_UNITS) requireComparableLength(a.length > b.length ? a : b);
  if (end > units.length) reserve(Math.max(end, LEAST_UNITS));
  copy(a, 0);
  copy(b, a.length);
  return end;
}

function normalize(text: string): string {
  requireComparableLength(text);
  if (text.length > MAX_MARKS && TOO_MANY_MARKS.test(text)) {
    const problem = `A text has over ${MAX_MARKS} combining marks in a row, the limit for edit distance.`;
    throw new AdjudgeError("input_too_large", `${problem} Remove them first.`);
  }
  const normalized = text.normalize("NFC");
  requireComparableLength(normalized);
  return normalized;
}

function countEdits(a: string, b: string, max: number): number {
  const edits = core().bufferedDistance(a.length, load(a, b), 0, max);
  return edits >= 0 ? edits : countNormalized(normalize(a), normalize(b), max);
}

function countNormalized(a: string, b: string, max: number): number {
  return core().bufferedDistance(a.length, load(a, b), 1, max);
}

function invalid(caller: string, problem: string): AdjudgeError {
  return new AdjudgeError("invalid_argument", `${caller}: ${problem}.`);
}

function kindOf(value: unknown): string {
  return value === null ? "null" : Array.isArray(value) ? "array" : typeof value;
}

function requireStrings(caller: string, a: unknown, b: unknown): void {
  if (typeof a === "string" && typeof b === "string") return;
  throw invalid(caller, `expected two strings, got ${kindOf(a)} and ${kindOf(b)}`);
}

function readMax(options: EditDistanceOptions): number {
  if (kindOf(options) !== "object") {
    throw invalid("editDistance", "the options must be an object, such as { max: 5 }");
  }
  for (const name in options) {
    if (name === "max") continue;
    throw invalid(
      "editDistance",
      `unknown option ${JSON.stringify(name)}. The only one is \`max\``,
    );
  }
  const { max = Infinity } = options;
  if (max === Infinity || (Number.isInteger(max) && max >= 0)) return Math.min(max, NO_MAX);
  const got = typeof max === "number" ? max : kindOf(max);
  throw invalid("editDistance", `\`max\` must be a whole number, 0 or more, got ${got}`);
}

/**
 * The fewest insertions, deletions and substitutions that turn `a` into `b`, counted in code
 * points after NFC.
 *
 * @example
 * editDistance("kitten", "sitting"); // 3
 * editDistance(long, other, { max: 5 }); // 0 to 5, or 6 for anything more
 */
export function editDistance(a: string, b: string, options?: EditDistanceOptions): number {
  requireStrings("editDistance", a, b);
  return countEdits(a, b, options === undefined ? NO_MAX : readMax(options));
}

/**
 * 1 - edits / longer length, from 0 to 1. Two empty texts give 1.
 *
 * @example
 * similarity("go 🚀", "go x"); // 0.75
 */
export function similarity(a: string, b: string): number {
  requireStrings("similarity", a, b);
  return core().bufferedSimilarity(countEdits(a, b, NO_MAX));
}

/** What the U+FFFDs stand for once `text` has crossed into the core as UTF-8. */
function replacedIn(text: string): number[] {
  const replaced = text.isWellFormed() ? null : text.match(/[\p{Surrogate}\uFFFD]/gu);
  return replaced?.map((unit) => unit.charCodeAt(0)) ?? [];
}

/** The plan of both edit matchers. */
export function planEdits(
  scale: EditScale,
  received: string,
  expected: unknown,
  options: MatcherOptions | undefined,
): Plan {
  const output = normalize(received);
  const reference = normalize(toText(expected, "expected text"));
  const check = { kind: "edit", scale, output, reference } as const;
  const values = { reference: expected };
  if (!output.isWellFormed() || !reference.isWellFormed()) {
    return {
      check: { ...check, replaced: [replacedIn(output), replacedIn(reference)] },
      options,
      values,
    };
  }
  if (options?.config || formOf(expected) || output.length + reference.length > SHORTCUT_UNITS)
    return { check, options, values };
  const shortcut = (negated: boolean, langsmith: boolean): Verdict | undefined => {
    const edits = countNormalized(output, reference, NO_MAX);
    return core().bufferedPass(edits, scale === "absolute", toData(options), negated, langsmith);
  };
  return { check, options, shortcut };
}
