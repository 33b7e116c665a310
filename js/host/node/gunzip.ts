import { gunzipSync } from "node:zlib";

/** Enough for any module, so that it is not unpacked in hundreds of pieces and then joined. */
const CHUNK_BYTES = 4 << 20;

export const gunzip = (bytes: Uint8Array): Uint8Array<ArrayBuffer> =>
  gunzipSync(bytes, { chunkSize: CHUNK_BYTES });
