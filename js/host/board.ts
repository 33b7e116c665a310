// Where each worker on this machine posts its latest line on a topic, for the others to read.
// It is one file of fixed slots, so it never grows. A writer keeps its slot, and takes a free one
// when it has none. Only on a full board does it take another's: that of the oldest line.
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

export interface Post {
  line: string;
  isOfThisRun: boolean;
}

export class Board {
  readonly #path: string;
  readonly #writer = String(crypto.getRandomValues(new Uint32Array(1)));
  readonly #run: string;
  /** By topic. */
  readonly #own = new Map<string, { position: number; entry: string; at: number }>();

  constructor(name: string, run: string) {
    this.#path = temporaryPath(name);
    this.#run = String(hash(run));
  }

  post(topic: string, line: string): void {
    const at = now();
    const entry = `\n${[topic, this.#writer, this.#run, at, line].join("\t")}\n`;
    this.#open((file, all) => this.#write(file, all, topic, entry, at));
  }

  /** The others' lines of the last `withinMs`. */
  read(topic: string, withinMs = STALE_MS): Post[] {
    return this.#open((file, all) => {
      // Two writers may have taken one free slot at the same moment.
      const own = this.#own.get(topic);
      if (own && now() - own.at < STALE_MS && !this.#holds(all, topic, own.position)) {
        this.#write(file, all, topic, own.entry, own.at);
      }
      const entries = all.split(`\n${topic}\t`).slice(1);
      return entries.flatMap((entry) => {
        const [writer, run, at, line = ""] = entry.split(/[\t\n]/, 4);
        const counts = writer !== this.#writer && now() - Number(at) <= withinMs;
        return counts ? [{ line, isOfThisRun: run === this.#run }] : [];
      });
    });
  }

  #open<T>(use: (file: number, all: string) => T): T {
    const { constants, readFileSync } = fileSystem();
    const flags = constants.O_RDWR | constants.O_CREAT;
    return withOwnFile(this.#path, flags, (file) => use(file, readFileSync(file, "latin1")));
  }

  #holds(all: string, topic: string, position: number): boolean {
    return all.startsWith(`\n${topic}\t${this.#writer}\t`, position);
  }

  #write(file: number, all: string, topic: string, entry: string, at: number): void {
    let position = this.#own.get(topic)?.position;
    if (position === undefined || !this.#holds(all, topic, position)) {
      position = oldestSlot(all, hash(topic + this.#writer));
    }
    this.#own.set(topic, { position, entry, at });
    fileSystem().writeSync(file, entry.padEnd(SLOT_BYTES).slice(0, SLOT_BYTES), position);
  }
}

/** Its position. Stale slots count as equally old, and each writer starts elsewhere among them. */
function oldestSlot(all: string, start: number): number {
  const stale = now() - STALE_MS;
  let oldest = { position: 0, at: Infinity };
  for (let step = 0; step < SLOTS && oldest.at > stale; step++) {
    const position = ((start + step) % SLOTS) * SLOT_BYTES;
    const at = Number(all.slice(position, position + SLOT_BYTES).split("\t", 4)[3]) || 0;
    if (at < oldest.at) oldest = { position, at };
  }
  return oldest.position;
}
