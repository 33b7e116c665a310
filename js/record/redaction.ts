// Takes the texts of a record to the core to be redacted, and puts them back.
import type { Knowledge as AnyKnowledge } from "../host/wasm/core.js";
import type {
  Assertion,
  Citation,
  Feedback,
  Finding,
  Problem,
  Sample,
  Verdict,
} from "../host/wasm/run.js";
import { redactTexts } from "../assert/redact.js";
import type { RecordedAttempt } from "./recorder.js";

export type Knowledge = Required<Omit<AnyKnowledge, "hints">>;
type Convert = (text: string, field?: string) => string;
/** Converts the texts in a value. It copies only what changes, and most records need no change. */
type Mapper<T> = (value: T, convert: Convert) => T;

/** A number this long may be a phone, card or id number. */
const LONG_NUMBER = 100_000;
/** Only a short value with a digit in it is ever told by its field's name. */
const MAY_NEED_CUE = /^(?=.*\d).{5,80}$/;

/** `value` must be plain JSON. */
export function mapData(value: unknown, convert: Convert, field?: string): unknown {
  if (typeof value === "string") return convert(value, field);
  if (typeof value === "number" && Number.isInteger(value) && value >= LONG_NUMBER) {
    const text = convert(String(value), field);
    return text === String(value) ? value : text;
  }
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) return value.map((item) => mapData(item, convert, field));
  const entries = Object.entries(value);
  return Object.fromEntries(entries.map(([k, item]) => [convert(k), mapData(item, convert, k)]));
}

/** Converts the fields that are set and have a mapper. */
function fields<T extends object>(mappers: {
  [K in keyof T]?: Mapper<NonNullable<T[K]>>;
}): Mapper<T> {
  return (owner, convert) => {
    let result = owner;
    for (const name in mappers) {
      const value = owner[name];
      if (value === undefined || value === null) continue;
      const mapped = mappers[name]?.(value, convert);
      if (mapped !== value) result = { ...result, [name]: mapped };
    }
    return result;
  };
}

function each<T>(mapper: Mapper<T>): Mapper<T[]> {
  return (items, convert) => {
    let result = items;
    for (let index = 0; index < items.length; index++) {
      const mapped = mapper(items[index] as T, convert);
      if (mapped === items[index]) continue;
      if (result === items) result = [...items];
      result[index] = mapped;
    }
    return result;
  };
}

const text: Mapper<string> = (value, convert) => convert(value);
const data = <T>(value: T, convert: Convert): T => mapData(value, convert) as T;

/** The names of arguments are our own. */
const argumentValues: Mapper<Assertion["arguments"]> = (all, convert) => {
  let result = all;
  for (const name in all) {
    const mapped = data(all[name], convert);
    if (mapped !== all[name]) result = { ...result, [name]: mapped };
  }
  return result;
};

const problem = fields<Problem>({ message: text });
const findings = each(
  fields<Finding>({ quote: text, reason: text, evidence: fields<Citation>({ quote: text }) }),
);
const verdictTexts = fields<Verdict>({ reasoning: text, findings, parts: findings });

export function mapVerdict<T extends Verdict>(verdict: T, convert: Convert): T {
  // A count of edits quotes nothing, and reading thousands of those would show in a run's time.
  return verdict.edits === undefined ? (verdictTexts(verdict, convert) as T) : verdict;
}

const assertion = fields<Assertion>({
  output: text,
  arguments: argumentValues,
  verdict: mapVerdict,
  error: problem,
});

const feedback = fields<Feedback>({
  key: text,
  value: data,
  comment: text,
  correction: data,
  details: data,
  verdict: mapVerdict,
});

const sample = fields<Sample>({
  outputs: each(data),
  output: data,
  assertions: each(assertion),
  feedback: each(feedback),
  error: problem,
});

export const mapAttempt = fields<RecordedAttempt>({
  input: data,
  expected: data,
  samples: each(sample),
  errors: each(problem),
  name: text,
});

/** `value` with all the texts that `map` reaches redacted. */
export function redacted<T>(value: T, map: Mapper<T>, known: Partial<Knowledge>): T {
  const distinct = new Set<string>();
  let hints: Set<string> | undefined;
  map(value, (text, field) => {
    distinct.add(text);
    if (field && MAY_NEED_CUE.test(text)) {
      (hints ??= new Set()).add(`${field.replace(/_|(?<=[a-z])(?=[A-Z])/g, " ")}: ${text}`);
    }
    return text;
  });
  const texts = [...distinct];
  const results = redactTexts(texts, hints ? { ...known, hints: [...hints] } : known);
  if (results === texts) return value;
  const replacements = new Map(texts.map((text, index) => [text, results[index] ?? ""]));
  return map(value, (text) => replacements.get(text) ?? "");
}
