import { type RunnerTask, test as vitestTest, TestRunner } from "vitest";
import { AdjudgeError } from "../../host/error.js";
import { callSite } from "../../host/stack.js";
import { metadataOfRow } from "../../evals/metadata.js";
import { checkOptions, optionsOfRow } from "../../evals/options.js";
import { type Declared, declared, inherit, optionsOf } from "./declarations.js";
import { prepareSuite } from "./hooks.js";
import { copyFixtures, inputBinder, lastDeclared, unchained } from "./internals.js";
import { markTest, nextRow, type Table, type TableRow, tellingRows } from "./rows.js";
import { takingOverTimeout } from "./timeout.js";
import type { TestAPI } from "./types.js";

type AnyFunction = (this: unknown, ...args: unknown[]) => unknown;
type Timed = { timeout?: unknown } | undefined;
type Methods = { each: Table; for: Table; extend: (...args: unknown[]) => Collector };
type Collector = AnyFunction & Methods;

const createCollector = TestRunner.createTaskCollector as unknown as (fn: AnyFunction) => Collector;

const givenInput = inputBinder(TestRunner);

function declare(this: unknown, ...[name, second, third, timeout]: unknown[]): void {
  prepareSuite();
  const collector = TestRunner.getCurrentSuite();
  const inherited = optionsOf(collector.suite);
  const options = (typeof second === "object" && second !== null ? second : undefined) as Declared;
  const row = nextRow();
  const own = row && !row.isLiteral ? withRow(options, row.value) : options;
  if (own) checkOptions("test", own);
  if ((own?.minPassRate ?? inherited.minPassRate) !== undefined) {
    if ((own?.repetitions ?? inherited.repetitions) === undefined) {
      const problem = "`minPassRate` is the share of one test's samples that must pass.";
      throw new AdjudgeError("invalid_argument", `${problem} Set \`repetitions\` too.`);
    }
  }
  const isEval = !row && options && "input" in options;
  const body = isEval && typeof third === "function" ? givenInput(options.input, third) : third;
  const timed = (options && timeout !== undefined ? { ...options, timeout } : options) as Timed;
  const given = options ? timed?.timeout : third;
  const hasOutput = Boolean(own && ("input" in own || own.evaluators));
  if (row?.amongEvals && !hasOutput && inherited.evaluators?.length) {
    const problem = `A row of "${row.template}" has no \`input\`, though others do, so nothing would score it.`;
    throw new AdjudgeError("invalid_argument", `${problem} Give it one, or delete it.`);
  }
  takingOverTimeout(given ?? (collector.options as Timed)?.timeout, hasOutput, (ours) => {
    const declareWith = (...args: unknown[]): unknown =>
      unchained(vitestTest).call(this, name, ...args);
    if (ours === undefined) declareWith(timed ?? second, body);
    else if (options) declareWith({ ...timed, timeout: ours }, body);
    else if (typeof second === "function" && typeof (third ?? 0) === "number")
      declareWith(second, ours);
    else declareWith(second, body);
  });
  const task = lastDeclared(TestRunner);
  const columns = metadataOfRow(row?.value);
  const metadata = columns && { metadata: { ...own?.metadata, ...columns } };
  if (own ?? metadata) {
    declared.set(task, { ...own, ...metadata, isSwitchedOff: isSkipped(task), site: callSite() });
  }
  markTest(task, isEval ? asRow(task.name, options) : row);
}

/** Ask it during collection: after that, Vitest gives the same mode to what a filter leaves out. */
function isSkipped(task: RunnerTask | undefined): boolean {
  if (!task) return false;
  return task.mode === "skip" || task.mode === "todo" || isSkipped(task.suite);
}

function withRow(options: Declared | undefined, row: unknown): Declared {
  const own = optionsOfRow(row, Boolean(options?.evaluators));
  return own.evaluators ? inherit(options ?? {}, own) : { ...options, ...own };
}

/** An eval is like a table of one row. */
function asRow(name: string, { id, input, expected, adjudgeTemplate }: Declared): TableRow {
  const template = typeof adjudgeTemplate === "string" ? adjudgeTemplate : name;
  return { value: { id, input, expected }, template };
}

function withEvals(collector: Collector): Collector {
  const { each, for: forEach, extend } = unchained<Methods>(collector);
  const methods: Methods = {
    each: tellingRows(each),
    for: tellingRows(forEach),
    extend(...args) {
      // The collector that Vitest makes would drop the timeout after an eval's body.
      const extended = createCollector(declare);
      copyFixtures(extend.apply(this, args), extended);
      return withEvals(extended);
    },
  };
  Object.assign(unchained(collector), methods);
  return Object.assign(collector, methods);
}

/**
 * Vitest's `test`, with all of its forms and no setup file, and one form more: an eval, whose
 * body takes an input and returns an output.
 *
 * @example
 * test("capital", { input: "Peru", expected: "Lima", evaluators: [exact] }, (input) => ask(input));
 */
export const test = withEvals(createCollector(declare)) as unknown as TestAPI;
