interface Bindings {
  initSync(options: { module: BufferSource }): unknown;
}

/** Gives a function that returns a wasm module's exports, compiling it on the first call. */
export function inlined<Exports extends Bindings>(
  exports: Exports,
  bytes: () => BufferSource,
): () => Exports {
  let loaded = false;
  return () => {
    if (!loaded) {
      exports.initSync({ module: bytes() });
      loaded = true;
    }
    return exports;
  };
}
