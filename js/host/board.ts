// Where each worker on this machine posts its latest line on a topic, for the others to read.
// It is one file of fixed slots, so it never grows. Two writers that land on one slot only hide
// each other's line for a moment.
import { fileSystem } from "./files.js";
import { clock } from "./natives.js";
import { temporaryPath, withOwnFile } from "./temporary-file.js";

const SLOTS = 256;
const SLOT_BYTES = 256;
const STALE_MS = 300_000;

const now = (): number => Math.round(clock.sinceEpoch());

/** FNV-1a. */
function hash(text: string): number {
  let value = 0x811c9dc5;
  for (const character of text) value = Math.imul(value ^ character.charCodeAt(0), 0x1000193);
  return value >>> 0;
}

export class Board {
  readonly #path: string;
  readonly #writer = String(crypto.getRandomValues(new Uint32Array(1)));
  /** Workers of one run have neighbouring numbers, and so different slots. */
  readonly #seat = process.pid + process.getBuiltinModule("node:worker_threads").threadId;
  readonly #run: string;

  constructor(name: string, run: string) {
    this.#path = temporaryPath(name);
    this.#run = String(hash(run));
  }

  post(topic: string, line: string): void {
    const { constants, writeSync } = fileSystem();
    const entry = `\n${[topic, this.#writer, this.#run, now(), line].join("\t")}\n`;
    const position = ((hash(topic) + this.#seat) % SLOTS) * SLOT_BYTES;
    withOwnFile(this.#path, constants.O_WRONLY | constants.O_CREAT, (file) =>
      writeSync(file, entry.padEnd(SLOT_BYTES).slice(0, SLOT_BYTES), position),
    );
  }

  /** The others' lines, each after a 1 if it is from this run and a 0 if not. */
  read(topic: string): string {
    const { constants, readFileSync } = fileSystem();
    const flags = constants.O_RDONLY | constants.O_CREAT;
    const all = withOwnFile(this.#path, flags, (file) => readFileSync(file, "latin1"));
    let lines = "";
    for (const entry of all.split(`\n${topic}\t`).slice(1)) {
      const [writer, run, at, line] = entry.split(/[\t\n]/, 4);
      if (writer === this.#writer || now() - Number(at) > STALE_MS) continue;
      lines += `${run === this.#run ? 1 : 0} ${line}\n`;
    }
    return lines;
  }
}
