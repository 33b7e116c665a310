// Imported on the first judged assertion, so that exact checks neither fetch nor compile it.
import * as exports from "#wasm/judge";
import { base64 } from "#wasm/judge-bytes";
import { inlined } from "./inlined.js";
import { unpack } from "./unpack.js";

export const judges = inlined(exports, () => unpack(base64));
