// A browser's own decompression is asynchronous.
import { gunzipSync } from "fflate";

export const gunzip: (bytes: Uint8Array) => Uint8Array<ArrayBuffer> = gunzipSync;
