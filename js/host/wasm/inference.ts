import { platform } from "#platform";
import { initSync } from "../../../wasm/inference.js";

export * from "../../../wasm/inference.js";

let compiled: Promise<unknown> | undefined;

/** Await it before using the other exports. */
export function compile(): Promise<unknown> {
  // The bindings' asynchronous `init` looks at `Response`, and Node takes long to load that.
  return (compiled ??= platform.wasm().then((module) => initSync({ module })));
}
