// Finds the RegExps, predicates, schemas and asymmetric matchers in an expected value. They cannot
// cross into the core, which gets a description of each, and asks here whether a value fits.
import { AdjudgeError, describeError } from "../host/error.js";
import { isStandardSchema } from "./schema/standard.js";
import { isThenable, tagOf } from "./values.js";

const MAX_DEPTH = 64;
const MAX_SHOWN = 80;

type Test = (value: unknown) => unknown;

interface Pattern {
  test: Test;
  shown: string;
}

interface Asymmetric {
  asymmetricMatch: Test;
  toAsymmetricMatcher?(): string;
  toString(): string;
  sample?: unknown;
}

function patternOf(value: object): Pattern | undefined {
  if (isStandardSchema(value)) {
    const standard = value["~standard"];
    const test: Test = (actual) => {
      const result = standard.validate(actual);
      return isThenable(result) ? result : !(result as Awaited<typeof result>).issues;
    };
    return { test, shown: `a ${standard.vendor} schema` };
  }
  if ("asymmetricMatch" in value) {
    const matcher = value as Asymmetric;
    const sample =
      tagOf(matcher.sample) === "RegExp" ? String(matcher.sample) : JSON.stringify(matcher.sample);
    const shown = matcher.toAsymmetricMatcher?.() ?? `${matcher.toString()} ${sample ?? ""}`;
    return { test: (actual) => matcher.asymmetricMatch(actual), shown: shown.trim() };
  }
  if (tagOf(value) === "RegExp") {
    const text = (actual: unknown): string =>
      typeof actual === "string" ? actual : JSON.stringify(actual);
    // Unlike `test`, `search` keeps no state in a pattern with the `g` flag.
    const test: Test = (actual) =>
      actual !== undefined && text(actual).search(value as RegExp) >= 0;
    return { test, shown: (value as RegExp).toString() };
  }
  if (typeof value !== "function") return undefined;
  return { test: value as Test, shown: String(value).replace(/\s+/g, " ") };
}

export class Patterns {
  readonly paths: string[][] = [];
  readonly #tests: Test[] = [];

  /** `value` as plain data, with a description in place of each pattern. */
  extract(value: unknown, path: string[]): unknown {
    const refuse = (problem: string): never => {
      throw new AdjudgeError("invalid_argument", `\`${path.slice(1).join(".")}\` ${problem}.`);
    };
    if (value === undefined) {
      refuse(
        "is undefined. Leave it out to allow anything, or write (value) => value === undefined",
      );
    }
    if (value === null || /^(string|boolean)$/.test(typeof value) || Number.isFinite(value))
      return value;
    const pattern = Object(value) === value ? patternOf(value as object) : undefined;
    if (pattern) {
      this.paths.push(path);
      this.#tests.push(pattern.test);
      return pattern.shown.length > MAX_SHOWN
        ? `${pattern.shown.slice(0, MAX_SHOWN)}…`.toWellFormed()
        : pattern.shown;
    }
    if (path.length > MAX_DEPTH) refuse(`is circular, or nested more than ${MAX_DEPTH} deep`);
    const inside = (item: unknown, step: string | number): unknown =>
      this.extract(item, [...path, String(step)]);
    if (Array.isArray(value)) return Array.from(value, inside);
    if (tagOf(value) === "Date" && !Number.isNaN(Number(value))) return (value as Date).toJSON();
    // A plain object has no grandparent.
    if (
      tagOf(value) !== "Object" ||
      Object.getPrototypeOf(Object.getPrototypeOf(value) ?? Object.prototype)
    ) {
      refuse(
        "is not JSON, so no call could have it. Give a plain value, a RegExp, a predicate, a Standard Schema or an asymmetric matcher",
      );
    }
    return Object.fromEntries(
      Object.entries(value as object).map(([key, item]) => [key, inside(item, key)]),
    );
  }

  /** `json` is undefined for an argument that was left out. A string says why there is no answer. */
  readonly test = (index: number, json: string | undefined): boolean | string => {
    try {
      const result = this.#tests[index]?.(json === undefined ? undefined : JSON.parse(json));
      if (typeof result === "boolean") return result;
      if (!isThenable(result))
        return json === undefined && !result ? false : "it must return true or false.";
      Promise.resolve(result).catch(() => {});
      return "it is asynchronous.";
    } catch (error) {
      // A predicate such as (text) => text.includes("x") is not written for an absent argument.
      return json === undefined ? false : `it threw ${describeError(error)}`;
    }
  };
}
