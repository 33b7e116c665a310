// All that the offline judge needs from its runtime. "#platform" is Node's, or in the Web
// Worker's bundle the browser's, so nothing else here imports from Node.

export type Chunks = AsyncIterable<Uint8Array> | Iterable<Uint8Array>;

/** A place that keeps files by name. A name may contain slashes. */
export interface Folder {
  /** Where the file is, for messages. */
  locate(name: string): string;
  /** In bytes; undefined if there is no such file. */
  size(name: string): Promise<number | undefined>;
  /** Each chunk is good only until the next is asked for. */
  read(name: string): AsyncIterable<Uint8Array>;
  /**
   * `length` bytes from each offset, one part after another. Only where that is quick: a model
   * in such a folder leaves its word table there.
   */
  readParts?(name: string, offsets: Uint32Array, length: number): Uint8Array;
  /** Readers see the whole file or none of it. If `chunks` throws, nothing is kept. */
  write(name: string, chunks: Chunks): Promise<void>;
  /**
   * Like `write`, but `chunks` is given what an unfinished call has left, to start with. This call
   * leaves its own bytes if it is killed, or meets an error that `leaves` accepts.
   */
  resume?(
    name: string,
    chunks: (left: Chunks) => Chunks,
    leaves: (error: unknown) => boolean,
  ): Promise<void>;
  /**
   * Runs `work` when nobody else is running work under `name`, and calls `onWait` if that takes a
   * while. This only saves effort: `work` must be safe when two run at once.
   */
  inTurn<T>(name: string, work: () => Promise<T>, onWait: () => void): Promise<T>;
}

export interface Hash {
  update(data: Uint8Array | string): unknown;
  digest(encoding: "hex"): string;
}

export interface Platform {
  /** The user's cache. */
  cache(): Folder;
  /** Where published files go when they are downloaded. */
  downloads(): Folder;
  folder(path: string): Folder;
  sha256(): Hash;
  /** The bytes of the offline wasm module. */
  wasm(): Promise<BufferSource>;
  /** Shows one line of progress. */
  report(line: string): void;
  /** What to do if the hub cannot be reached. It ends in "a folder". */
  withoutHub: string;
}
