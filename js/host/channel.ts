// How the processes of one run tell each other things. They cannot talk, so they append lines to
// one temporary file, which all of them read in the same order.
import { fileSystem } from "./files.js";
import { removeLeftovers, temporaryPath, withOwnFile } from "./temporary-file.js";

const NEWLINE = 10;

export class Channel {
  readonly #path: string;
  #offset = 0;

  /** Throws where there is no file system. */
  constructor(name: string) {
    this.#path = temporaryPath(name);
  }

  get exists(): boolean {
    return fileSystem().existsSync(this.#path);
  }

  /** Appends `lines`, each ending in a newline, and creates the channel if need be. */
  send(lines: string): void {
    const { constants, writeSync } = fileSystem();
    const flags = constants.O_WRONLY | constants.O_APPEND | constants.O_CREAT;
    withOwnFile(this.#path, flags, (file, size) => {
      writeSync(file, lines);
      if (size === 0) removeLeftovers();
    });
  }

  /** The whole lines that this reader has not seen yet, its own among them. */
  receive(): string {
    const { constants, readSync } = fileSystem();
    try {
      return withOwnFile(this.#path, constants.O_RDONLY, (file, size) => {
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
}
