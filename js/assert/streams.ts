// Reads a stream to its end, so that the core gets the list of its chunks.
import { AdjudgeError, describeError, rethrow } from "../host/error.js";
import * as natives from "../host/natives.js";
import { shared } from "../host/shared.js";
import { core, type JudgeConfig } from "../host/wasm/core.js";
import { currentConfig } from "./config.js";
import type { Scope } from "./scope.js";
import { redactTexts } from "./redact.js";
import { STREAMED, type Streamed, tagOf, toText } from "./values.js";

const DEFAULT_TIMEOUT_MS = 120_000;
const MAX_CHUNKS = 500_000;
const MAX_CHARACTERS = 50_000_000;

interface StreamLimits {
  limitMs: number;
  signal?: AbortSignal;
}

/** `inline` is more specific than the scope's own configuration and `configure`. */
export function streamLimits(
  scope: Scope = {},
  inline: (JudgeConfig | undefined)[] = [],
): StreamLimits {
  const configs = [...(scope.configs ?? []), currentConfig(), ...inline];
  const timeout = configs.findLast((each) => each?.streamTimeout)?.streamTimeout;
  // The core refuses a wrong one, once it is asked.
  const isUsable = typeof timeout === "number" && timeout > 0;
  return {
    limitMs: isUsable ? Math.min(timeout, natives.LONGEST_TIMER_MS) : DEFAULT_TIMEOUT_MS,
    signal: scope.signal,
  };
}

type Members = Record<string | symbol, unknown>;
type Chunks = AsyncIterable<unknown> | ReadableStream<unknown>;

function isChunks(value: unknown): value is Chunks {
  if (typeof value !== "object" || value === null) return false;
  return Symbol.asyncIterator in value || tagOf(value) === "ReadableStream";
}

/** `fullStream` is only looked for: each reading of it starts another copy of the stream. */
export function isStream(value: unknown): value is object {
  if (typeof value !== "object" || value === null) return false;
  return (
    isChunks(value) ||
    "fullStream" in value ||
    "allChatCompletions" in value ||
    isChunks((value as Members).stream)
  );
}

/**
 * The vendors' stream helpers run whether or not anyone listens, so iterating one would miss what
 * has gone by. This asks it for its result.
 */
function resultOf(stream: Members): Promise<unknown> | undefined {
  const call = (name: string): Promise<unknown> => (stream[name] as () => Promise<unknown>)();
  if ("allChatCompletions" in stream) {
    const finish = async (last: unknown): Promise<unknown> =>
      ((await call("allChatCompletions")) as unknown[]).length > 1 ? stream.messages : last;
    return call("finalChatCompletion").then(finish);
  }
  if ("finalResponse" in stream) return call("finalResponse");
  if ("finalMessage" in stream) return call("finalMessage");
  if ("completed" in stream && "history" in stream) {
    return Promise.resolve(stream.completed).then(() => {
      if (stream.cancelled) throw new Error("its run was cancelled");
      return stream;
    });
  }
  return undefined;
}

interface Source {
  next(): Promise<IteratorResult<unknown>>;
  stop(): unknown;
}

function open(stream: Members): Source {
  const result = resultOf(stream);
  const chunks: unknown = result
    ? (async function* () {
        yield* [await result].flat();
      })()
    : isChunks(stream)
      ? stream
      : (stream.fullStream ?? stream.stream);
  if (tagOf(chunks) === "ReadableStream") {
    const reader = (chunks as ReadableStream<unknown>).getReader();
    return { next: () => reader.read() as ReturnType<Source["next"]>, stop: () => reader.cancel() };
  }
  const iterator = (chunks as AsyncIterable<unknown>)[Symbol.asyncIterator]();
  return { next: () => iterator.next(), stop: () => iterator.return?.() };
}

function tooLarge(limit: string): AdjudgeError {
  const problem = `The stream is over the limit of ${limit}. Read the part to judge yourself.`;
  return new AdjudgeError("input_too_large", problem);
}

/** The AI SDK's structured output, which its chunks hold only as the text that it was parsed from. */
async function parsedOutput(stream: Members): Promise<string[]> {
  try {
    const object = await (stream.outputSpecification
      ? stream.output
      : "partialObjectStream" in stream
        ? stream.object
        : undefined);
    return object === undefined
      ? []
      : [toText({ type: "object-result", object }, "stream's output")];
  } catch {
    // It did not fit its schema, and the text is judged as it stands.
    return [];
  }
}

async function drain(stream: Members, source: Source, isLate: () => boolean): Promise<Streamed> {
  const decoder = new TextDecoder("utf-8", { fatal: true });
  const [chunks, written]: [unknown[], string[]] = [[], []];
  let [text, size] = ["", 0];
  for (let count = 1; !isLate(); count++) {
    const next = await source.next();
    if (next.done) break;
    const isBytes = ArrayBuffer.isView(next.value);
    const chunk: unknown = isBytes
      ? decoder.decode(next.value as Uint8Array, { stream: true })
      : next.value;
    // Written at once, since a stream may send one object again and again, changed each time.
    const piece = toText(chunk, "stream's chunk");
    // Joined here, since a chunk may end in half of a character, which could not cross alone.
    if (typeof chunk === "string") text += piece;
    else written.push(piece);
    chunks.push(chunk);
    if ((size += piece.length) > MAX_CHARACTERS) throw tooLarge("50,000,000 characters");
    if (count > MAX_CHUNKS) throw tooLarge("500,000 chunks");
  }
  if (chunks.length === 0) throw new Error("it is empty, or has been read already");
  if (written.length % chunks.length > 0) throw new Error("it mixes text with other chunks");
  if (written.length === 0) written.push(toText([text + decoder.decode()], "text").slice(1, -1));
  if ((chunks.at(-1) as Members).type === "finish") written.push(...(await parsedOutput(stream)));
  return { [STREAMED]: `[${written.join()}]`, chunks };
}

async function collect(stream: object, { limitMs, signal }: StreamLimits): Promise<Streamed> {
  const [done, end] = [new natives.AbortController(), natives.clock.now() + limitMs];
  const stop = (): void => done.abort();
  // A stream that never waits would keep a timer from firing.
  const isLate = (): boolean => done.signal.aborted || natives.clock.now() >= end;
  signal?.addEventListener("abort", stop);
  let source: Source | undefined;
  try {
    source = open(stream as Members);
    const read = await Promise.race([
      drain(stream as Members, source, isLate),
      natives.sleep(limitMs, done.signal),
    ]);
    if (read && !isLate()) return read;
    if (signal?.aborted)
      throw new AdjudgeError("cancelled", "The test was stopped before the stream ended.");
    const problem = `The stream did not end in ${limitMs} ms. If it needs longer, raise \`streamTimeout\`.`;
    throw new AdjudgeError("never_settled", problem);
  } catch (cause) {
    void (async () => await source?.stop())().catch(() => {});
    if (cause instanceof AdjudgeError) throw cause;
    const problem = `The stream cannot be checked: ${describeError(cause)}`;
    throw new AdjudgeError("invalid_argument", redactTexts([problem])[0] as string);
  } finally {
    signal?.removeEventListener("abort", stop);
    stop();
  }
}

/** Most streams can be read only once, and a test may assert on one many times. */
const collected = shared("streams", () => new WeakMap<object, Promise<Streamed>>());

export function readStream(stream: object, limits: StreamLimits): Promise<Streamed> {
  const read = collected.get(stream) ?? collect(stream, limits);
  collected.set(stream, read);
  return read;
}

/**
 * What evaluators get in place of a stream: its text, or for an SDK's chunks, an object that has
 * the final `text` and that matchers read in full.
 */
export async function readOutput(stream: object, limits: StreamLimits): Promise<unknown> {
  const read = await readStream(stream, limits);
  let streamed;
  try {
    streamed = core().streamedText(read[STREAMED]);
  } catch (thrown) {
    rethrow(thrown);
  }
  if (!streamed) return read.chunks;
  const { text, isReply } = streamed;
  if (!isReply) return text;
  // Only the text is recorded: a value that is cut across chunks would escape redaction.
  const hidden = { ...read, toJSON: () => text, toString: () => text };
  return Object.assign(Object.create(hidden) as object, { text });
}
