// Tells which runner's worker this is, without loading anything of that runner's: the bundler
// inlines the one name that is imported.
import { WORKER_STATE } from "./vitest/internals.js";

export function isVitestWorker(): boolean {
  return WORKER_STATE in globalThis;
}

export function isPlaywrightWorker(): boolean {
  const entry = globalThis.process?.send && process.argv[1];
  return /[\\/]playwright[\\/]lib[\\/]/.test(entry ?? "");
}

/** npm starts it by a link in `.bin`. pnpm, Yarn and Windows start the script itself. */
export function isPlaywrightCommand(): boolean {
  return /[\\/]@?playwright(?:[\\/](?:test[\\/])?cli\.js)?$/.test(
    globalThis.process?.argv?.[1] ?? "",
  );
}
