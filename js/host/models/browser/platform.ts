// "#platform" inside the Web Worker.
// WebCrypto cannot hash a stream, and is missing on plain http.
import { sha256 } from "@noble/hashes/sha2.js";
import { bytesToHex, utf8ToBytes } from "@noble/hashes/utils.js";
import { AdjudgeError } from "../../error.js";
import { unpack } from "../../wasm/unpack.js";
import type { Platform } from "../platform.js";
import { CacheFolder, MemoryFolder } from "./folders.js";
import { fetchPrepared } from "./served.js";

let wasm = "";

/** The page sends the module, so that the package holds it only once. */
export function setWasm(base64: string): void {
  wasm = base64;
}

export const platform: Platform = {
  cache: () => new CacheFolder(),
  downloads: () => new MemoryFolder(),
  folder() {
    const message = "In a browser, `modelsDir` must be an http or https URL, or relative to one.";
    throw new AdjudgeError("model_unavailable", message);
  },
  fetchPrepared,
  // Or the browser's HTTP cache would hold the published files beside the prepared form.
  request: { cache: "no-store" },
  sha256() {
    const hash = sha256.create();
    return {
      update: (data) => hash.update(typeof data === "string" ? utf8ToBytes(data) : data),
      digest: () => bytesToHex(hash.digest()),
    };
  },
  wasm: () => Promise.resolve(unpack(wasm)),
  report: (line) => console.info(`adjudge: ${line}`),
  withoutHub: "Set `modelsDir` to the URL of a mirror, or of a folder",
};
