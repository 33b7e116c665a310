// Declares one suite for each variant, inside a suite that holds them all, and gates each apart.
import type { RunnerTestCase, RunnerTestSuite } from "vitest";
import { tagOf } from "../../assert/values.js";
import { AdjudgeError } from "../../host/error.js";
import { type VariantLevel, variantName } from "../../record/cases.js";
import { attachGates, variantLevels } from "./internals.js";
import type { Shortfall } from "../../host/wasm/run.js";

type Declare = (name: unknown, options: object, body: () => unknown) => unknown;

const EXAMPLE = 'describe.variants({ terse, friendly })("support", (prompt) => {})';

function refuse(problem: string): never {
  throw new AdjudgeError("invalid_argument", `describe.variants ${problem}, as in ${EXAMPLE}.`);
}

/** No message quotes a value, which may hold a key. */
function entriesOf([table, ...others]: unknown[]): [string, unknown][] {
  const kind = tagOf(table);
  if (kind !== "Object" && kind !== "Module") {
    refuse(`got ${kind.toLowerCase()}, and needs an object that names each variant`);
  }
  if (others.length > 0) refuse("takes the variants alone, and the suite in a second call");
  const entries = Object.entries(table as object);
  if (entries.length === 0) refuse("needs at least one variant");
  if (entries.some(([name]) => name.trim() === "")) refuse("needs a name for each variant");
  return entries;
}

/** `outer` has the modifiers, such as `skip`, and `inner` declares one variant's suite. */
export function variantsOf(
  args: unknown[],
  outer: Declare,
  inner: (level: Omit<VariantLevel, "suite">, body: () => unknown) => void,
): (name: unknown, second: unknown, third: unknown) => unknown {
  const entries = entriesOf(args);
  return (name, second, third) => {
    const [body, given = {}] = typeof second === "function" ? [second, third] : [third, second];
    const options = typeof given === "number" ? { timeout: given } : given;
    if (typeof body !== "function" || typeof options !== "object" || options === null) {
      refuse("needs a title and a function");
    }
    return outer(name, options, () => {
      for (const [position, [name, value]] of entries.entries()) {
        inner({ name, position }, () => (body as (value: unknown) => unknown)(value));
      }
    });
  };
}

/** Gives what `tests` fall short of, if they have limits. `place` is for warnings. */
export type Gate = (tests: RunnerTestCase[], place: string) => Promise<Shortfall | null>;

/** The tests of each innermost variant, with those that it shares with the others. */
function byVariant(tests: RunnerTestCase[]): [string, RunnerTestCase[]][] {
  const paths = tests.map((test) => variantName(variantLevels(test)));
  const holds = (outer: string, inner: string): boolean =>
    outer === "" || `${inner} / `.startsWith(`${outer} / `);
  const names = [...new Set(paths)];
  return names
    .filter((name) => !names.some((other) => other !== name && holds(name, other)))
    .map((name) => [name, tests.filter((_, at) => holds(paths[at] ?? "", name))]);
}

/** Throws one error for each variant that fails. */
export async function gateEachVariant(
  suite: RunnerTestSuite,
  tests: RunnerTestCase[],
  gate: Gate,
): Promise<void> {
  const errors: Error[] = [];
  for (const [name, own] of byVariant(tests)) {
    const shortfall = await gate(own, name ? `${suite.fullName} [${name}]` : suite.fullName);
    if (!shortfall?.failure) continue;
    const { failure, missed } = shortfall;
    const text = name ? `In the variant ${JSON.stringify(name)}:\n${failure}` : failure;
    const error = Object.assign(new Error(text), { name: "AssertionError", stack: text });
    errors.push(attachGates(error, { missed, variant: name || undefined }));
  }
  if (errors.length > 1) throw new AggregateError(errors);
  if (errors[0]) throw errors[0];
}
