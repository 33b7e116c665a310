import { currentConfigData } from "./config.js";
import { rethrow } from "../host/error.js";
import { plainHost } from "../host/host.js";
import { type Knowledge, core } from "../host/wasm/core.js";

function holdsNothing(value: unknown): boolean {
  return typeof value === "object" && value !== null && Object.values(value).every(holdsNothing);
}

/**
 * Hides keys and personal data in `texts`, with one placeholder for each value throughout. If
 * there is nothing to hide, the result is `texts` itself.
 */
export function redactTexts(texts: string[], known: Knowledge = {}): string[] {
  const configs = known.configs?.length ? known.configs : [[currentConfigData()]];
  const all = { ...known, configs };
  try {
    // Most tests have nothing to tell, and even empty lists take time to cross into the core.
    return core().redact(texts, holdsNothing(all) ? undefined : all, plainHost) ?? texts;
  } catch (thrown) {
    rethrow(thrown);
  }
}
