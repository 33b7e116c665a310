// `adjudge/vitest/reporter`
import type { Note } from "../record/finish.js";
import { startSync } from "../runners/vitest/langsmith/reporting.js";
import { VitestReporter } from "../runners/vitest/reporter.js";

export type { ReporterOptions } from "../record/options.js";

/**
 * Writes a record of each run under `.adjudge/runs/`, and prints a summary of its scores.
 *
 * @example
 * export default defineConfig({ test: { reporters: ["default", "adjudge/vitest/reporter"] } });
 */
export default class AdjudgeReporter extends VitestReporter {
  #finishSync = (): string[] => [];

  override async onTestRunStart(): Promise<void> {
    await super.onTestRunStart();
    this.#finishSync = startSync(this.vitest, this.runId, this.options);
  }

  protected override notes(): Note[] {
    return this.#finishSync().map((line) => ["LangSmith", line]);
  }
}
