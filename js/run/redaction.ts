// Takes the texts of a record to the core to be redacted, and puts them back.
import type { Redaction } from "#wasm/core";
import type { Finding, Problem, Sample, Verdict } from "#wasm/run";
import { redactTexts } from "../core/redact.js";
import type { RecordedAttempt } from "./recorder.js";

export type Knowledge = Omit<Redaction, "texts" | "hints">;
type Convert = (text: string, field?: string) => string;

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

/** A copy of `owner` with those of its fields converted that are set and named in `converters`. */
function mapFields<T extends object>(
  owner: T,
  converters: { [K in keyof T]?: (value: NonNullable<T[K]>) => unknown },
): T {
  const copy = { ...owner };
  for (const name in converters) {
    const value = owner[name];
    if (value !== undefined && value !== null) copy[name] = converters[name]?.(value) as never;
  }
  return copy;
}

export function mapVerdict<T extends Verdict>(verdict: T, text: Convert): T {
  // A count of edits quotes nothing, and reading thousands of those would show in a run's time.
  if (verdict.edits !== undefined) return verdict;
  const finding = (each: Finding): Finding =>
    mapFields(each, { quote: text, reason: text, evidence: (e) => mapFields(e, { quote: text }) });
  const findings = (all: Finding[]): Finding[] => all.map(finding);
  return mapFields<Verdict>(verdict, { reasoning: text, findings, parts: findings }) as T;
}

export function mapAttempt(attempt: RecordedAttempt, text: Convert): RecordedAttempt {
  const data = (value: unknown): unknown => mapData(value, text);
  const problem = (each: Problem): Problem => mapFields(each, { message: text });
  const verdict = (each: Verdict): Verdict => mapVerdict(each, text);
  const values = (owner: object): object =>
    Object.fromEntries(Object.entries(owner).map(([name, value]) => [name, data(value)]));
  const ofAssertion = { output: text, arguments: values, verdict, error: problem };
  const ofFeedback = {
    key: text,
    value: data,
    comment: text,
    correction: data,
    details: data,
    verdict,
  };
  const sample = (each: Sample): Sample =>
    mapFields(each, {
      outputs: data,
      output: data,
      assertions: (all) => all.map((assertion) => mapFields(assertion, ofAssertion)),
      feedback: (all) => all.map((feedback) => mapFields(feedback, ofFeedback)),
      error: problem,
    });
  return mapFields(attempt, {
    input: data,
    expected: data,
    samples: (all) => all.map(sample),
    errors: (all) => all.map(problem),
    name: text,
  });
}

/** `value` with all the texts that `map` reaches redacted. */
export function redacted<T>(
  value: T,
  map: (value: T, convert: Convert) => T,
  known: Partial<Knowledge>,
): T {
  const [distinct, hints] = [new Set<string>(), new Set<string>()];
  map(value, (text, field) => {
    distinct.add(text);
    if (field && MAY_NEED_CUE.test(text)) {
      hints.add(`${field.replace(/_|(?<=[a-z])(?=[A-Z])/g, " ")}: ${text}`);
    }
    return text;
  });
  const texts = [...distinct];
  const results = redactTexts(texts, { ...known, hints: [...hints] });
  if (results === texts) return value;
  const replacements = new Map(texts.map((text, index) => [text, results[index] ?? ""]));
  return map(value, (text) => replacements.get(text) ?? "");
}
