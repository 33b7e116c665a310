import { base64 } from "#wasm/run-bytes";
import * as exports from "../../../wasm/run.js";
import { inlined } from "./inlined.js";
import { unpack } from "./unpack.js";

export type * from "../../../wasm/run.js";

/** The exports of crates/run. The first call compiles it, synchronously. */
export const runCore: () => typeof exports = inlined(exports, () => unpack(base64));
