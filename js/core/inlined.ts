interface Bindings {
  initSync(options: { module: BufferSource }): unknown;
}

export function decode(base64: string): Uint8Array<ArrayBuffer> {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let index = 0; index < text.length; index++) bytes[index] = text.charCodeAt(index);
  return bytes;
}

/** Gives a function that returns a wasm module's exports, compiling it on the first call. */
export function inlined<Exports extends Bindings>(exports: Exports, base64: string): () => Exports {
  let loaded = false;
  return () => {
    if (!loaded) {
      exports.initSync({ module: decode(base64) });
      loaded = true;
    }
    return exports;
  };
}
