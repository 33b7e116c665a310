import { decode } from "#runtime/decode";
import { base64 } from "#wasm/core-bytes";
import * as exports from "../../../wasm/core.js";
import { inlined } from "./inlined.js";

export type * from "../../../wasm/core.js";

/** The core's exports. The first call compiles it, synchronously. */
export const core: () => typeof exports = inlined(exports, () => decode(base64));
