// How the processes of one run tell each other things. They cannot talk, so they append lines to
// one temporary file, which all of them read in the same order.
import { fileSystem } from "./files.js";

const NEWLINE = 10;

export class Channel {
  readonly #path: string;
  #offset = 0;

  /** Throws where there is no file system. */
  constructor(name: string) {
    fileSystem();
    const file = `adjudge-${process.getuid?.() ?? ""}-${encodeURIComponent(name)}`;
    this.#path = `${process.getBuiltinModule("node:os").tmpdir()}/${file}`;
  }

  get exists(): boolean {
    return fileSystem().existsSync(this.#path);
  }

  /** Appends `lines`, each ending in a newline, and creates the channel if need be. */
  send(lines: string): void {
    const { constants, writeSync } = fileSystem();
    const flags = constants.O_WRONLY | constants.O_APPEND | constants.O_CREAT;
    this.#withFile(flags, (file) => writeSync(file, lines));
  }

  /** The whole lines that this reader has not seen yet, its own among them. */
  receive(): string {
    const { constants, readSync } = fileSystem();
    try {
      return this.#withFile(constants.O_RDONLY, (file, size) => {
        const bytes = new Uint8Array(Math.max(0, size - this.#offset));
        readSync(file, bytes, 0, bytes.length, this.#offset);
        const whole = bytes.subarray(0, bytes.lastIndexOf(NEWLINE) + 1);
        this.#offset += whole.length;
        return new TextDecoder().decode(whole);
      });
    } catch (error) {
      if ((error as { code?: string }).code === "ENOENT") return "";
      throw error;
    }
  }

  remove(): void {
    fileSystem().rmSync(this.#path, { force: true });
  }

  /** Anyone may write to the temporary folder, so a link or another user's file is refused. */
  #withFile<T>(flags: number, use: (file: number, size: number) => T): T {
    const fs = fileSystem();
    const file = fs.openSync(this.#path, flags | fs.constants.O_NOFOLLOW, 0o600);
    try {
      const { uid, size } = fs.fstatSync(file);
      if (uid !== (process.geteuid?.() ?? uid)) throw new Error(`${this.#path} is another user's`);
      return use(file, size);
    } finally {
      fs.closeSync(file);
    }
  }
}
