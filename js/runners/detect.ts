// Tells which runner's worker this is, without loading anything of that runner's.
import { readEnv } from "../host/env.js";

export function isVitestWorker(): boolean {
  return Boolean(readEnv("VITEST_WORKER_ID")) || "__vitest_browser__" in globalThis;
}

export function isPlaywrightWorker(): boolean {
  const entry = globalThis.process?.send && process.argv[1];
  return /[\\/]playwright[\\/]lib[\\/]/.test(entry ?? "");
}
