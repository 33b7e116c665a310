// Lets the workers of one run agree on things, such as who reports an outage: the first line on a
// topic wins.
import { Channel } from "../../host/channel.js";

type Line = [topic: string, text: string, author: string];

/** Starts the topic of each experiment's link. Any other line is a warning. */
export const EXPERIMENT_TOPIC = "experiment ";

export class Journal {
  readonly #name: string;
  readonly #winners = new Map<string, Line>();
  #channel: Channel | undefined;
  /** Whether a line has reached the channel, where others can read it. */
  isShared = false;

  constructor(name: string) {
    this.#name = `langsmith-${name}`;
  }

  /** With no channel to be had, as in a browser, each worker keeps its own journal. */
  #withChannel(use: (channel: Channel) => void): void {
    try {
      use((this.#channel ??= new Channel(this.#name)));
    } catch {
      this.isShared = false;
    }
  }

  #note(line: Line): void {
    if (!this.#winners.has(line[0])) this.#winners.set(line[0], line);
  }

  #catchUp(): void {
    this.#withChannel((channel) => {
      for (const line of channel.receive().split("\n"))
        if (line) this.#note(JSON.parse(line) as Line);
    });
  }

  /** Each topic's winning text. */
  read(): Map<string, string> {
    this.#catchUp();
    return new Map(Array.from(this.#winners.values(), ([topic, text]) => [topic, text]));
  }

  /** True for the one caller in the run that is first on `topic`. */
  claim(topic: string, text: string): boolean {
    if (this.read().has(topic)) return false;
    const line: Line = [topic, text, crypto.randomUUID()];
    this.#withChannel((channel) => {
      channel.send(`${JSON.stringify(line)}\n`);
      this.isShared = true;
    });
    this.#catchUp();
    this.#note(line);
    return this.#winners.get(topic)?.[2] === line[2];
  }

  remove(): void {
    this.#withChannel((channel) => channel.remove());
  }
}
