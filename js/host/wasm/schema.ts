import { base64 } from "#wasm/schema-bytes";
import * as exports from "../../../wasm/schema.js";
import { inlined } from "./inlined.js";
import { unpack } from "./unpack.js";

const schemas = inlined(exports, () => unpack(base64));

/** Imported for the first JSON Schema. A Standard Schema brings its own validator. */
export function issuesOf(schema: string, hasValidator: boolean, json: string | null): unknown {
  const module = schemas();
  try {
    return JSON.parse(module.issues(schema, hasValidator, json));
  } catch (thrown) {
    if (typeof thrown === "string") throw thrown;
    // It trapped, and its memory can't be trusted.
    module.__wbg_reset_state();
    throw new Error("it is too large, or its references go too deep", { cause: thrown });
  }
}
