import { decode } from "#runtime/decode";
import * as exports from "#wasm/core";
import { base64 } from "#wasm/core-bytes";
import { inlined } from "./inlined.js";

/** The core's exports. The first call compiles it, synchronously. */
export const core: () => typeof exports = inlined(exports, () => decode(base64));
