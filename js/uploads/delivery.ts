// Takes one run to the destinations that a reporter's options name, for any runner.
import { toData } from "../assert/values.js";
import { warn } from "../host/warn.js";
import {
  type DashboardClient,
  type Notice,
  type RemoteThresholds,
  type RunRecord,
  runCore,
} from "../host/wasm/run.js";
import {
  amend,
  type AskNow,
  fetchThresholds,
  openDashboard,
  preflight,
  upload,
} from "./dashboard.js";
import type { Upload } from "../record/finish.js";
import { writeJsonFile } from "./json-file.js";
import type { ReporterOptions } from "../record/options.js";

export class Delivery {
  /** Whether something went wrong that the options say must fail the run. */
  failed = false;
  readonly #dashboard: DashboardClient | undefined;
  #preflight: Promise<Notice | null> | undefined;

  /** Throws on a bad option. */
  constructor(readonly options: ReporterOptions) {
    this.#dashboard = openDashboard(options);
    // The core hides this variable's value wherever it occurs, and workers inherit it.
    if (this.#dashboard) process.env.ADJUDGE_DASHBOARD_KEY = options.apiKey?.trim();
  }

  /** Call it once a run, before the tests. Nothing in local-only mode. */
  begin(): Promise<RemoteThresholds> | undefined {
    if (!this.#dashboard) return undefined;
    this.failed = false;
    this.#preflight = preflight(this.#dashboard);
    return fetchThresholds(this.#dashboard).then((thresholds) => {
      this.#tell(thresholds.notice);
      return thresholds;
    });
  }

  readonly deliver: Upload = async (record, redact, print) => {
    const { options } = this;
    const metadata = redact(options.metadata ?? {});
    const tell = (notice: Notice | null): void => this.#tell(notice, print);
    if (options.outputFile) {
      const file = new (runCore().IngestFile)(record, toData(options), metadata);
      writeJsonFile(file, options.outputFile).forEach(tell);
    }
    if (!this.#dashboard) return;
    tell(await (this.#preflight ?? preflight(this.#dashboard)));
    if (options.upload !== false) (await upload(this.#dashboard, record, metadata)).forEach(tell);
  };

  /** Tells the dashboard that a run which was delivered has failed since. */
  amend(record: RunRecord, askNow: AskNow): void {
    if (!this.#dashboard || this.options.upload === false) return;
    for (const notice of amend(this.#dashboard, record, askNow)) this.#tell(notice);
  }

  #tell(notice: Notice | null | undefined, print = warn): void {
    if (!notice || notice.level === "silent") return;
    if (notice.level === "info") return print(`adjudge: ${notice.text}`);
    this.failed ||= notice.level === "error";
    warn(`adjudge: ${notice.level}: ${notice.text}`);
  }
}

/** The JSON file that CI asks for, over the reporter's option. */
export function outputFileOverride(): string | undefined {
  return process.env.LLMASSERT_OUTPUT_FILE || undefined;
}
