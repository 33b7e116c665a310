// `adjudge/playwright/json-reporter`
import { outputFileOverride } from "../uploads/delivery.js";
import AdjudgeReporter, { type ReporterOptions } from "../runners/playwright/reporter.js";

export type { ReporterOptions };

const DEFAULT_FILE = "test-results/llmassert-results.json";

/**
 * Writes the run's evaluations to one file that a dashboard's ingest API takes, beside the record
 * and the summary.
 *
 * @example
 * reporter: [["list"], ["adjudge/playwright/json-reporter", { outputFile: "evals.json" }]]
 */
export default class JsonReporter extends AdjudgeReporter {
  constructor(options: ReporterOptions = {}) {
    super({ ...options, outputFile: outputFileOverride() ?? options.outputFile ?? DEFAULT_FILE });
  }
}
