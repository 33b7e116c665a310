import { readEnv } from "../../../host/env.js";
import { beforeEach } from "vitest";
import { describe as ownDescribe } from "../describe.js";
import { openExperiment } from "./metadata.js";
import { storagesFor } from "./test-context.js";
import type { LangSmithJestlikeDescribeWrapper, VariantsWrapper } from "./types.js";

type Suite = (name: string, options: object, fn: (...args: unknown[]) => unknown) => unknown;

/** LangSmith's experiment list filters by these. */
function deployment(): object {
  const names = ["ENVIRONMENT", "NODE_ENV", "LANGSMITH_ENVIRONMENT"];
  return Object.fromEntries(names.map((name) => [name, readEnv(name)]));
}

/** With all that may be a slip for one, which `describe` then refuses. */
function gatesIn(config: object): object {
  return Object.fromEntries(
    Object.entries(config).filter(([name]) => /score|^m(ax|in)_?s/i.test(name)),
  );
}

function declaring(suite: Suite): LangSmithJestlikeDescribeWrapper {
  return (name, fn, config = {}) => {
    const { client, enableTestTracking, projectName, description, metadata } = config;
    const datasetName = config.testSuiteName ?? name;
    const langsmithExperiment = { description, metadata: { ...deployment(), ...metadata } };
    const options = { client, enableTestTracking, projectName, datasetName, langsmithExperiment };
    suite(datasetName, { ...options, ...gatesIn(config) }, (...args) => {
      // 0 lifts the hook's time limit; each request has its own.
      beforeEach(async ({ task }) => {
        await Promise.all([openExperiment(task), storagesFor(task.file.filepath)]);
      }, 0);
      return (fn as (...args: unknown[]) => unknown)(...args);
    });
  };
}

function withVariants(
  suite: typeof ownDescribe.only,
): LangSmithJestlikeDescribeWrapper & { variants: VariantsWrapper } {
  const variants = (...args: [object]): unknown => declaring(suite.variants(...args) as Suite);
  return Object.assign(declaring(suite as Suite), { variants: variants as VariantsWrapper });
}

/**
 * A suite, whose name is also its dataset's.
 *
 * @example
 * describe("capitals", () => {}, { metadata: { model: "small" } });
 */
export const describe = Object.assign(withVariants(ownDescribe), {
  only: withVariants(ownDescribe.only),
  skip: withVariants(ownDescribe.skip),
  concurrent: withVariants(ownDescribe.concurrent),
});
