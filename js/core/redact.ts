import type { Redaction } from "#wasm/core";
import { currentConfigData } from "./config.js";
import { rethrow } from "./error.js";
import { createHost } from "./host.js";

import { core } from "./wasm.js";

/**
 * Hides keys and personal data in `texts`, with one placeholder for each value throughout. If
 * there is nothing to hide, the result is `texts` itself.
 */
export function redactTexts(
  texts: string[],
  { configs = [], ...known }: Partial<Omit<Redaction, "texts">> = {},
): string[] {
  if (configs.length === 0) configs = [[currentConfigData()]];
  try {
    const request = { hints: [], found: [], numbered: [], keys: [], ...known, texts, configs };
    return core().redact(request, createHost()) ?? texts;
  } catch (thrown) {
    rethrow(thrown);
  }
}
