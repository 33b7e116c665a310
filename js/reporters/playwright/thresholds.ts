// The reporter's end of js/runners/playwright/thresholds.ts.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { RemoteThresholds } from "#wasm/run";
import { writeFile } from "../../core/files.js";
import { THRESHOLDS_FILE } from "../../runners/playwright/thresholds.js";

/** Makes the workers that start from now on wait for `fetched`. Returns what undoes that. */
export function shareThresholds(fetched: Promise<RemoteThresholds>): () => Promise<void> {
  const folder = mkdtempSync(join(tmpdir(), "adjudge-"));
  const path = (process.env[THRESHOLDS_FILE] = join(folder, "thresholds.json"));
  const remove = (): void => rmSync(folder, { recursive: true, force: true });
  const written = fetched.then((thresholds) => writeFile(path, JSON.stringify(thresholds)));
  // No worker may be left waiting. The error comes out at the end of the run.
  written.catch(remove);
  return () => {
    delete process.env[THRESHOLDS_FILE];
    return written.finally(remove);
  };
}
