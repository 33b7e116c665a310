import * as exports from "#wasm/run";
import { base64 } from "#wasm/run-bytes";
import { inlined } from "../core/inlined.js";
import { unpack } from "../core/unpack.js";

/** The exports of crates/run. The first call compiles it, synchronously. */
export const runCore: () => typeof exports = inlined(exports, () => unpack(base64));
