import { homedir } from "node:os";
import { join } from "node:path";
import { deno, requirePermission } from "../../deno.js";
import { readEnv } from "../../env.js";
import { unpack } from "../../wasm/unpack.js";
import type { Platform } from "../platform.js";
import { DiskCleaner } from "./cleaner.js";
import { DiskFolder } from "./folder.js";
import { HelperThreads } from "./helpers.js";

/** In Deno, `homedir` needs a permission of its own. */
function home(): string {
  return readEnv("HOME") || homedir();
}

function systemCache(): string {
  if (process.platform === "darwin") return join(home(), "Library", "Caches");
  if (process.platform === "win32") {
    return readEnv("LOCALAPPDATA") || join(homedir(), "AppData", "Local");
  }
  return join(home(), ".cache");
}

function cache(): DiskFolder {
  const chosen = readEnv("ADJUDGE_CACHE_DIR");
  if (chosen) return new DiskFolder(chosen);
  const system = process.platform === "win32" ? "LOCALAPPDATA" : "HOME";
  const variables = ["ADJUDGE_CACHE_DIR", "XDG_CACHE_HOME", system];
  requirePermission("env", variables, "find the offline models");
  return new DiskFolder(join(readEnv("XDG_CACHE_HOME") || systemCache(), "adjudge"));
}

export const platform: Platform = {
  cache,
  downloads: cache,
  folder: (path) => new DiskFolder(path),
  cleaner: (folder) => new DiskCleaner(folder.locate("")),
  // A thread that outlives a test would trip Deno's sanitizers. Jest's jsdom has no shared memory.
  helpers: () => (deno || !globalThis.SharedArrayBuffer ? undefined : new HelperThreads()),
  // Loading a prepared model needs no crypto, which takes milliseconds to import.
  sha256: () => process.getBuiltinModule("node:crypto").createHash("sha256"),
  wasm: async () => unpack((await import("#wasm/inference-bytes")).base64),
  // Vitest holds back what a worker gives to `console`, and passes its stderr straight on.
  report: (line) => void process.stderr.write(`adjudge: ${line}\n`),
  withoutHub:
    "Run `npx adjudge models pull` while online, or set HF_ENDPOINT to a mirror, or set " +
    "`modelsDir` to a folder",
};
