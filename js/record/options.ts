import { rethrow } from "../host/error.js";
import { toData } from "../assert/values.js";
import { type ReporterOptions, runCore } from "../host/wasm/run.js";

export type { ReporterOptions };

/** Throws on a bad option, so that the run stops before any judge is paid. */
export function checkOptions(options: ReporterOptions): void {
  try {
    runCore().validateReporterOptions(toData(options));
  } catch (thrown) {
    rethrow(thrown);
  }
}
