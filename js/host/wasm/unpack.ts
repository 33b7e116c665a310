import { decode } from "#runtime/decode";
import { gunzip } from "#runtime/gunzip";

/** The bytes of any wasm module but the core, which alone is not stored compressed. */
export function unpack(base64: string): Uint8Array<ArrayBuffer> {
  return gunzip(decode(base64));
}
