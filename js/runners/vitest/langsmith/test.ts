import type { TestContext } from "vitest";
import { AdjudgeError } from "../../../host/error.js";
import { metadataOfRow } from "../../../evals/metadata.js";
import { test as ownTest } from "../test.js";
import type { SyncOptions } from "./tracked.js";
import { dialect } from "./expect.js";
import { trackingOf } from "./metadata.js";
import { inTestContext } from "./test-context.js";
import type { Declare, DeclareEach } from "./types.js";

type Body = (input: unknown, context: TestContext) => unknown;
type Eval = (name: string, options: SyncOptions, body: Body, timeout?: number) => void;

function refuse(name: string, problem: string): never {
  throw new AdjudgeError("invalid_argument", `Test ${JSON.stringify(name)}: ${problem}`);
}

/** `template` is the name without the number that `each` gives a row. */
function declaring(test: Eval, template?: string): Declare {
  return (name, params, fn, timeout) => {
    if (typeof params !== "object" || params === null || !("inputs" in params)) {
      refuse(name, 'it needs `{ inputs }`. For `{ input }` or a plain test, use "adjudge/vitest".');
    }
    const { id, config, inputs, split, metadata, ...rest } = params;
    const { repetitions = 1, enableTestTracking, ...run } = config ?? {};
    if (!Number.isInteger(repetitions) || repetitions < 1) {
      refuse(name, "`config.repetitions` must be a whole number, 1 or more.");
    }
    const gate = ["minScores", "maxScores"].find((option) => option in rest || option in run);
    if (gate) refuse(name, `\`${gate}\` is about several tests. Set it on \`describe\`.`);
    const expected = rest.referenceOutputs ?? (rest.outputs as typeof rest.referenceOutputs);
    for (let repetition = 0; repetition < repetitions; repetition++) {
      const suffix = repetitions > 1 ? `, run ${repetition}` : "";
      const options: SyncOptions = {
        id,
        adjudgeTemplate: template && template + suffix,
        input: inputs,
        expected,
        metadata: metadataOfRow({ ...rest, split, metadata }),
        firstSample: repetition,
        adjudgeDialect: dialect,
        enableTestTracking,
        langsmithExample: { id, split, metadata },
        langsmithRun: { name, ...run },
      };
      const body: Body = async (_, context) => {
        const referenceOutputs = expected ?? ({} as never);
        const testMetadata = { ...trackingOf(context.task), repetition, split };
        const data = { ...context, expect: context.expect, ...rest, inputs };
        const example = { inputs, outputs: referenceOutputs };
        const call = (): unknown => fn({ ...data, referenceOutputs, testMetadata });
        return (await inTestContext(context.task.file.filepath, example, call)) ?? undefined;
      };
      test(name + suffix, options, body, timeout);
    }
  };
}

type WithEach = Declare & { each: DeclareEach };
type WithModes = WithEach & { only: WithEach; skip: WithEach };

function withEach(test: unknown): WithEach {
  const each: DeclareEach = (rows, config) => (name, fn, timeout) => {
    const declare = declaring(test as Eval, `${name}, item %#`);
    rows.forEach((row, i) => declare(`${name}, item ${i}`, { ...row, config }, fn, timeout));
  };
  return Object.assign(declaring(test as Eval), { each });
}

function withModes(test: { only: unknown; skip: unknown }): WithModes {
  return Object.assign(withEach(test), { only: withEach(test.only), skip: withEach(test.skip) });
}

/**
 * A test of one example. What it returns is its output.
 *
 * @example
 * test("Peru", { inputs: { country: "Peru" } }, ({ inputs }) => ask(inputs.country));
 */
export const test = Object.assign(withModes(ownTest), {
  concurrent: withModes(ownTest.concurrent),
});
