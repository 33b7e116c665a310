// What a search reads of a test: the user's texts and the judge's reasons. The record's own names
// and words, such as "passed", and an SDK's wrapping, would match nearly every test.
import type { Case, Problem, ReplyStep, Verdict } from "../../../host/wasm/run.js";

function textOf(test: Case): string {
  const texts = new Set<string>();
  /** The user's own data is shown as JSON, with its numbers and field names. */
  const add = (value: unknown): void => {
    if (typeof value === "string" || typeof value === "number") texts.add(`${value}`);
    else if (Array.isArray(value)) value.forEach(add);
    else if (typeof value === "object" && value) add(Object.entries(value));
  };
  const matchers = test.samples.flatMap(({ assertions }) => assertions.map((it) => it.matcher));
  const ours = new Set(["evaluatedBy", ...matchers]);
  /** Our own failure message only rewords its check, apart from the user's label before it. */
  const unworded = (message: string): string => {
    const call = /expect\(received\)(?:\.not)?\.(\w+)\(/.exec(message);
    return call && ours.has(call[1] ?? "") ? message.slice(0, call.index) : message;
  };
  const addProblem = (problem?: Problem): void => {
    if (!problem) return;
    const { name, message, diff, expected, actual, stack = [], cause } = problem;
    add([name, unworded(message), expected ?? diff, actual]);
    add(stack.map(({ file, source }) => [file, source]));
    addProblem(cause);
  };
  const addOutput = (value: unknown, reply?: ReplyStep[]): void => {
    if (!reply || typeof value === "string") add(value);
    for (const { text, data, tools = [] } of reply ?? []) {
      add([text, data, tools.map((tool) => [tool.name, tool.arguments, tool.result])]);
    }
  };
  const addVerdict = (verdict?: Verdict): void => {
    const parts = verdict ? [...verdict.findings, ...verdict.parts] : [];
    add([verdict?.reasoning, parts.map((part) => [part.quote, part.reason])]);
  };

  add([test.project, test.file, test.suite, test.name, test.input, test.expected, test.metadata]);
  add(test.variant?.name);
  test.errors.forEach(addProblem);
  for (const sample of test.samples) {
    addProblem(sample.error);
    addOutput(sample.output, sample.reply);
    const output = sample.reply && JSON.stringify(sample.output);
    add(sample.outputs.filter((each) => !output || JSON.stringify(each) !== output));
    for (const assertion of sample.assertions) {
      addOutput(assertion.output, assertion.reply);
      add(Object.values(assertion.arguments));
      addVerdict(assertion.verdict);
      addProblem(assertion.error);
    }
    for (const { key, comment, value, correction, details, ...rest } of sample.feedback) {
      add([rest.verdict ? "" : key, comment, value, correction, details]);
      addOutput(rest.output, rest.reply);
      addVerdict(rest.verdict);
    }
  }
  return [...texts].join("\n").toLowerCase();
}

const known = new WeakMap<Case, string>();

/** In lower case. */
export function searchText(test: Case): string {
  const text = known.get(test) ?? textOf(test);
  known.set(test, text);
  return text;
}
