import type { ReporterOptions } from "#wasm/run";
import { rethrow } from "../core/error.js";
import { toData } from "../core/values.js";
import { runCore } from "../run/wasm.js";

export type { ReporterOptions };

/** Throws on a bad option, so that the run stops before any judge is paid. */
export function checkOptions(options: ReporterOptions): void {
  try {
    runCore().validateReporterOptions(toData(options));
  } catch (thrown) {
    rethrow(thrown);
  }
}
