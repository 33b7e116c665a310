import { gunzipSync } from "node:zlib";

export const gunzip: (bytes: Uint8Array) => Uint8Array<ArrayBuffer> = gunzipSync;
