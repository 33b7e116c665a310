// A browser's own decompression is asynchronous. scripts/bundle.mjs puts the library in this file.
import { gunzipSync } from "fflate";

export const gunzip: (bytes: Uint8Array) => Uint8Array<ArrayBuffer> = gunzipSync;
