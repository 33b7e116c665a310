import { base64 } from "#wasm/judge-bytes";
import * as exports from "../../../wasm/judge.js";
import { inlined } from "./inlined.js";
import { unpack } from "./unpack.js";

export type * from "../../../wasm/judge.js";

/** Imported on the first judged assertion, so that exact checks neither fetch nor compile it. */
export const judges: () => typeof exports = inlined(exports, () => unpack(base64));
