import * as exports from "#wasm/core";
import { base64 } from "#wasm/core-bytes";

let loaded = false;

/** The core's exports. The first call compiles it, synchronously. */
export function core(): typeof exports {
  if (!loaded) {
    const text = atob(base64);
    const bytes = new Uint8Array(text.length);
    for (let index = 0; index < text.length; index++) bytes[index] = text.charCodeAt(index);
    exports.initSync({ module: bytes });
    loaded = true;
  }
  return exports;
}
