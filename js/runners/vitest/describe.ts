import { describe as vitestDescribe, type SuiteCollector, TestRunner } from "vitest";
import { checkOptions } from "../../evals/options.js";
import { type Declared, declared } from "./declarations.js";
import { addGates } from "./gates.js";
import { prepareSuite } from "./hooks.js";
import { attachVariant, unchained } from "./internals.js";
import { markSuite, nextRow, type Table, tellingRows } from "./rows.js";
import type { SuiteAPI } from "./types.js";
import { variantsOf } from "./variants.js";

type AnyFunction = (this: unknown, ...args: unknown[]) => unknown;

const vitestSuite = unchained<{ each: Table; for: Table }>(vitestDescribe);

function declareSuite(this: unknown, name: unknown, second: unknown, third: unknown): unknown {
  const [factory, options] = typeof second === "function" ? [second, third] : [third, second];
  if (typeof options !== "object" || options === null || typeof factory !== "function") {
    return vitestSuite.call(this, name, second, third);
  }
  checkOptions("suite", options as Declared);
  return vitestSuite.call(this, name, { ...options }, (...args: unknown[]) => {
    const { suite } = TestRunner.getCurrentSuite();
    if (suite) declared.set(suite, { ...options });
    if (suite) addGates(suite, options as Declared);
    prepareSuite();
    return (factory as AnyFunction)(...args);
  });
}

function declare(this: unknown, name: unknown, second: unknown, third: unknown): unknown {
  const row = nextRow();
  const collector = declareSuite.call(this, name, second, third) as SuiteCollector;
  if (row && collector.suite) markSuite(collector.suite, row);
  return collector;
}

function variants(this: unknown, ...args: unknown[]): unknown {
  const outer = (typeof this === "function" ? this : describe) as AnyFunction;
  return variantsOf(args, outer, (level, body) => {
    const { suite } = describe(level.name, body as () => void);
    if (suite) attachVariant(suite, level);
  });
}

const MODIFIERS = ["concurrent", "sequential", "shuffle", "skip", "only", "todo"];

/**
 * Vitest's `describe`. Its options may also follow the body, and may hold those of evals.
 *
 * @example
 * describe("capitals", { evaluators: [exact], minScores: { exact: 0.9 } }, () => {});
 */
export const describe = TestRunner.createChainable(
  MODIFIERS.filter((name) => name in vitestDescribe),
  Object.assign(declare, vitestSuite, {
    each: tellingRows(vitestSuite.each),
    for: tellingRows(vitestSuite.for),
    variants,
    skipIf: (condition: unknown): unknown => (condition ? describe.skip : describe),
    runIf: (condition: unknown): unknown => (condition ? describe : describe.skip),
  }),
) as unknown as SuiteAPI;
