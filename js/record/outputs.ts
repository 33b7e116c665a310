// Copies what an app returned: the value, and if it is a model's reply, its turns and tool steps.
import { isStream } from "../assert/streams.js";
import { formOf, toText } from "../assert/values.js";
import { core, type Form } from "../host/wasm/core.js";
import type { ReplyStep } from "../host/wasm/run.js";
import { Snapshots } from "./snapshot.js";

export interface Kept {
  value: unknown;
  reply?: ReplyStep[];
}

interface Read {
  /** What to keep in place of a value that holds a stream's chunks. */
  joined?: unknown;
  reply?: ReplyStep[];
}

/** One for each sample. Equal replies give the same list of steps. */
export class Outputs {
  readonly #read = new Map<string, Read>();

  constructor(private readonly snapshots: Snapshots) {}

  keep(value: unknown): Kept {
    const form = formOf(value);
    if (!form) return { value: this.snapshots.take(value) };
    let json: string;
    try {
      // An SDK's stream may hold the chunks that it has had so far.
      if (isStream(value)) return { value: "(a stream)" };
      json = toText(value, "output");
    } catch {
      json = JSON.stringify(new Snapshots().take(value)) ?? "null";
    }
    const { joined, reply } = this.read(json, form);
    return { value: joined ?? this.snapshots.take(value), reply };
  }

  read(json: string, form: Form): Read {
    let read = this.#read.get(json);
    if (!read) {
      const { steps, joined } = core().recordedReply(json, form === "stream");
      const reply =
        steps.length > 0 && !this.snapshots.isFull
          ? steps.map((step) => this.#step(step))
          : undefined;
      read = { joined: this.snapshots.take(joined), reply };
      if (reply) this.#read.set(json, read);
    }
    return read;
  }

  /** Field by field, so that a size limit cuts values and never the record's own shape. */
  #step({ text, tools, data, ...rest }: ReplyStep): ReplyStep {
    const take = <T>(value: T): T => this.snapshots.take(value) as T;
    const fields = (tool: object): object =>
      Object.fromEntries(Object.entries(tool).map(([name, value]) => [name, take(value)]));
    return {
      ...take(rest),
      text: take(text),
      ...(tools && { tools: tools.map(fields) }),
      ...(data && { data: data.map(take) }),
    };
  }
}
