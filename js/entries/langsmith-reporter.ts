import { DefaultReporter, type Vitest } from "vitest/node";
import AdjudgeReporter, { type ReporterOptions } from "./vitest-reporter.js";

type Start = Parameters<DefaultReporter["onTestRunStart"]>;
type End = Parameters<DefaultReporter["onTestRunEnd"]>;

/**
 * Vitest's default reporter and adjudge's in one, since `langsmith/vitest/reporter` also stands
 * alone in `reporters`.
 */
export default class LangSmithReporter extends DefaultReporter {
  readonly #own: AdjudgeReporter;

  constructor(options: ReporterOptions = {}) {
    super();
    this.#own = new AdjudgeReporter(options);
  }

  override onInit(vitest: Vitest): void {
    super.onInit(vitest);
    this.#own.onInit(vitest);
  }

  // eslint-disable-next-line @typescript-eslint/no-misused-promises -- Vitest awaits this hook.
  override async onTestRunStart(...args: Start): Promise<void> {
    super.onTestRunStart(...args);
    await this.#own.onTestRunStart();
  }

  // eslint-disable-next-line @typescript-eslint/no-misused-promises -- Vitest awaits this hook.
  override async onTestRunEnd(...args: End): Promise<void> {
    super.onTestRunEnd(...args);
    await this.#own.onTestRunEnd(...args);
  }
}
