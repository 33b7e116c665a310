// The workers' end of the remote thresholds. Playwright does not wait for a reporter, so the
// reporter names a file in the environment at once, and writes it when the dashboard has answered.
import type { RemoteThresholds } from "#wasm/run";
import { readEnv } from "../../core/env.js";
import { AdjudgeError } from "../../core/error.js";
import { fileSystem, readFile } from "../../core/files.js";
import { sleep } from "../../core/natives.js";

export const THRESHOLDS_FILE = "ADJUDGE_THRESHOLDS_FILE";
const POLL_MS = 20;

async function waitFor(path: string): Promise<RemoteThresholds["byKind"]> {
  const folder = process.getBuiltinModule("node:path").dirname(path);
  // The reporter writes the file whatever happens, and removes its folder when the run is over.
  while (fileSystem().existsSync(folder)) {
    const text = readFile(path);
    if (text) {
      const { byKind, notice } = JSON.parse(text) as RemoteThresholds;
      if (notice?.level === "error") throw new AdjudgeError("bad_endpoint", notice.text);
      return byKind;
    }
    await sleep(POLL_MS);
  }
  return {};
}

let thresholds: ReturnType<typeof waitFor> | undefined;

/** Nothing unless a reporter is fetching them. */
export function remoteThresholds(): typeof thresholds {
  const path = readEnv(THRESHOLDS_FILE);
  return path ? (thresholds ??= waitFor(path)) : undefined;
}
