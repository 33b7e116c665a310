import { createHash } from "node:crypto";
import { readFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { homedir } from "node:os";
import { join } from "node:path";
import { readEnv } from "../../core/env.js";
import type { Platform } from "../platform.js";
import { DiskFolder } from "./folder.js";

function systemCache(): string {
  if (process.platform === "darwin") return join(homedir(), "Library", "Caches");
  if (process.platform === "win32") {
    return readEnv("LOCALAPPDATA") || join(homedir(), "AppData", "Local");
  }
  return join(homedir(), ".cache");
}

export const platform: Platform = {
  cache: () =>
    new DiskFolder(
      readEnv("ADJUDGE_CACHE_DIR") || join(readEnv("XDG_CACHE_HOME") || systemCache(), "adjudge"),
    ),
  folder: (path) => new DiskFolder(path),
  sha256: () => createHash("sha256"),
  // Vite rewrites `new URL(..., import.meta.url)` to an http: address under jsdom.
  wasm: () => readFile(createRequire(import.meta.url).resolve("../../../wasm/offline_bg.wasm")),
  // Vitest holds back what a worker gives to `console`, and passes its stderr straight on.
  report: (line) => void process.stderr.write(`adjudge: ${line}\n`),
};
