import { Buffer } from "node:buffer";

export function decode(base64: string): Uint8Array<ArrayBuffer> {
  return Buffer.from(base64, "base64");
}
