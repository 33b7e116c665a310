// Lets the workers of one run agree on things, such as who reports an outage. They cannot talk to
// each other, so they append to one temporary file, where the first line on a topic wins.

type Line = [topic: string, text: string, author: string];

/** Starts the topic of each experiment's link. Any other line is a warning. */
export const EXPERIMENT_TOPIC = "experiment ";

const node = globalThis.process?.getBuiltinModule?.bind(globalThis.process);

export class Journal {
  /** Stands in for the file where there is none to be had, as in a browser. */
  readonly #own: Line[] = [];
  readonly #path: string | undefined;
  /** Whether a line has reached the file, where others can read it. */
  isShared = false;

  constructor(name: string) {
    this.#path = node?.("node:path").join(node("node:os").tmpdir(), `adjudge-langsmith-${name}`);
  }

  #withFile<T>(use: (fs: typeof import("node:fs"), path: string) => T): T | undefined {
    try {
      return this.#path === undefined ? undefined : use(node("node:fs"), this.#path);
    } catch {
      return undefined;
    }
  }

  #lines(): Line[] {
    const stored = this.#withFile((fs, path) => {
      const whole = fs.readFileSync(path, "utf8").split("\n").slice(0, -1);
      return whole.map((line) => JSON.parse(line) as Line);
    });
    return [...(stored ?? []), ...this.#own];
  }

  /** Each topic's winning text. */
  read(): Map<string, string> {
    const texts = new Map<string, string>();
    for (const [topic, text] of this.#lines()) if (!texts.has(topic)) texts.set(topic, text);
    return texts;
  }

  /** True for the one caller in the run that is first on `topic`. */
  claim(topic: string, text: string): boolean {
    if (this.read().has(topic)) return false;
    const line: Line = [topic, text, crypto.randomUUID()];
    this.#own.push(line);
    this.#withFile((fs, path) => {
      const { O_WRONLY, O_APPEND, O_CREAT, O_NOFOLLOW } = fs.constants;
      const file = fs.openSync(path, O_WRONLY | O_APPEND | O_CREAT | O_NOFOLLOW, 0o600);
      fs.writeSync(file, `${JSON.stringify(line)}\n`);
      fs.closeSync(file);
      this.isShared = true;
    });
    return this.#lines().find(([each]) => each === topic)?.[2] === line[2];
  }

  remove(): void {
    this.#withFile((fs, path) => fs.rmSync(path));
  }
}
