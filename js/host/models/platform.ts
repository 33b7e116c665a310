// All that the offline judge needs from its runtime. "#platform" is Node's, or in the Web
// Worker's bundle the browser's, so nothing else here imports from Node.
import type { Repository } from "./catalog.js";
import type { Waiting } from "./line.js";

export type Chunks = AsyncIterable<Uint8Array> | Iterable<Uint8Array>;

export interface Part {
  offset: number;
  bytes: Uint8Array;
}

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
  /** Like `write`, in any order. Only beside `readParts`. */
  writeParts?(name: string, parts: AsyncIterable<Part>): Promise<void>;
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

/** Looks after one cache. `model` is OWNER/NAME. Whatever removes is to be called `inTurn`. */
export interface Cleaner {
  /** Records whose the published files are. Call it before a prepared form joins them. */
  noteOwner(model: string, wasDownloaded: boolean): Promise<void>;
  /** If the file at `path` is in this cache, it and its model's others are never removed. */
  keep(path: string): Promise<void>;
  /** Whether `removePublished` would remove any. */
  hasSpare(model: string): Promise<boolean>;
  /** Removes the published files, if they are the cache's own. Resolves to the bytes freed. */
  removePublished(model: string): Promise<number>;
  /** The same, and unfinished files, and every prepared form but the one that is named. */
  removeAllBut(model: string, prepared?: string): Promise<number>;
}

/** A task, and the folder of its model's prepared form. */
export interface Order extends Waiting {
  place: string;
}

export interface Offer {
  /** False if a helper has taken it. */
  take(): boolean;
}

/** Threads that share this one's work. They keep no process alive. */
export interface Helpers {
  /** How many there are, or soon will be, with this one. */
  threads(): number;
  /** A helper that takes the order either answers it or gives it back. */
  offer(order: Order, resolve: (answer: unknown) => void, giveBack: () => void): Offer;
  /** This thread has spent `ms` on `tasks`. If there was work to share, more may start. */
  noteWork(ms: number, tasks: number): void;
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
  /** Only where downloads outlast the process. */
  cleaner?(cache: Folder): Cleaner;
  /** Only in a browser, whose `modelsDir` the playground may set to a prepared form's URL. */
  fetchPrepared?(url: string, repository: Repository, name: string): Promise<Folder>;
  /** What a download adds to its request. */
  request?: { cache: "no-store" };
  /** Only in Node. */
  helpers?(): Helpers | undefined;
  sha256(): Hash;
  /** The bytes of the offline wasm module. */
  wasm(): Promise<BufferSource>;
  /** Shows one line of progress. */
  report(line: string): void;
  /** What to do if the hub cannot be reached. It ends in "a folder". */
  withoutHub: string;
}
