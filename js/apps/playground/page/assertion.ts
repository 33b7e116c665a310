// What the visitor typed, as the values of one assertion. The verdict and the copied test both
// come from these, so they cannot disagree.
import { AdjudgeError, describeError } from "../../../host/error.js";
import type { Field, Form } from "./forms.js";

export interface Draft {
  /** One for each field. */
  texts: string[];
  negated: boolean;
  /** Unset until the slider moves, which leaves the default to the core. */
  threshold?: number;
}

export interface Assertion {
  form: Form;
  negated: boolean;
  /** The value under test, and then the arguments, by name. */
  values: Record<string, unknown>;
  options: Record<string, unknown>;
}

export function exampleOf({ fields }: Form): Draft {
  return { texts: fields.map(({ example }) => example), negated: false };
}

function valueOf({ kind, label }: Field, text: string): unknown {
  if (kind === "list") return text.split("\n").flatMap((line) => line.trim() || []);
  if (kind !== "json") return text;
  try {
    return JSON.parse(text);
  } catch (error) {
    throw new AdjudgeError("invalid_argument", `${label} is not JSON: ${describeError(error)}.`);
  }
}

export function toAssertion(form: Form, { texts, negated, threshold }: Draft): Assertion {
  const assertion: Assertion = { form, negated, values: {}, options: {} };
  form.fields.forEach((field, index) => {
    const text = texts[index] ?? "";
    if (!field.option) assertion.values[field.name] = valueOf(field, text);
    else if (text.trim()) assertion.options[field.name] = valueOf(field, text);
  });
  if (threshold !== undefined) assertion.options.threshold = threshold;
  return assertion;
}
