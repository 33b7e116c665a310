import * as exports from "#wasm/run";
import { base64 } from "#wasm/run-bytes";
import { inlined } from "../core/inlined.js";

/** The exports of crates/run. The first call compiles it, synchronously. */
export const runCore: () => typeof exports = inlined(exports, base64);
