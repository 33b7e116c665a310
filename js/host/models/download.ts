// Fetches one file of a model from one source, goes on where it is cut off, and checks the bytes.
import { platform } from "#platform";
import { requireHost } from "../deno.js";
import { readEnv } from "../env.js";
import { describeError } from "../error.js";
import { AbortController, clearTimeout, setTimeout, LONGEST_TIMER_MS } from "../natives.js";
import { fetch } from "../network.js";
import type { FileName, Repository } from "./catalog.js";
import type { Source } from "./hub.js";
import type { Chunks } from "./platform.js";

const DEFAULT_STALL_SECONDS = 30;
const MAX_RESUMPTIONS = 200;

/**
 * - `refused`: asking again won't help.
 * - `failed`: the network or the server did.
 * - `stalled` and `limited`: the same, and the host's other paths would do no better.
 * - `wrong`: the bytes so far are of no use.
 */
type Fault = "refused" | "failed" | "stalled" | "limited" | "wrong";

/** The fault lies with the network or the server. The message names the URL. */
export class DownloadError extends Error {
  constructor(
    message: string,
    readonly fault: Fault,
    readonly headers?: Headers,
  ) {
    super(message);
  }
}

function faultOf(status: number): Fault {
  if (status === 429) return "limited";
  // The server's file is shorter than what we have of it.
  if (status === 416) return "wrong";
  return status >= 500 || status === 408 ? "failed" : "refused";
}

/** One request's worth of the bytes after `offset`. */
async function* request(url: string, source: Source, offset: number): AsyncIterable<Uint8Array> {
  const fail = (why: string, fault: Fault, headers?: Headers): Error =>
    new DownloadError(`${url} ${why}`, fault, headers);
  const connection = new AbortController();
  const stallSeconds = stallLimit();
  const promptly = async <T>(step: Promise<T>): Promise<T> => {
    const limit = Math.min(stallSeconds * 1000, LONGEST_TIMER_MS);
    const timer = setTimeout(() => connection.abort(), limit);
    try {
      return await step;
    } catch (error) {
      if (connection.signal.aborted) throw fail(`sent nothing for ${stallSeconds} s`, "stalled");
      throw fail(`could not be fetched (${describeError(error)})`, "failed");
    } finally {
      clearTimeout(timer);
    }
  };
  const range = offset > 0 && { range: `bytes=${offset}-` };
  // `fetch` drops `authorization` when a redirect leaves the origin.
  const ask = (headers: object): Promise<Response> =>
    promptly(
      fetch(url, {
        ...platform.request,
        headers: { ...headers, ...range },
        signal: connection.signal,
      }),
    );

  try {
    let response = await ask(source.headers);
    // An expired token must not bar the way to a public file.
    if (source.hasToken && [401, 403].includes(response.status)) response = await ask({});
    const { ok, status, headers, body } = response;
    if (!ok || !body) throw fail(`answered with status ${status}`, faultOf(status), headers);
    // A server may ignore the range. If it answers with a wrong one, the checksum tells.
    let unwanted = status === 206 ? 0 : offset;
    let mayBePage = status !== 206 && Boolean(headers.get("content-type")?.includes("html"));
    const reader = body.getReader();
    for (let next; !(next = await promptly(reader.read())).done;) {
      const chunk = next.value as Uint8Array;
      if (mayBePage && /^\s*</.test(new TextDecoder().decode(chunk.subarray(0, 256)))) {
        const why = "gave a web page instead of the file, perhaps a proxy's or a sign-in page";
        throw fail(why, "refused");
      }
      mayBePage = false;
      if (chunk.length > unwanted) yield chunk.subarray(unwanted);
      unwanted = Math.max(0, unwanted - chunk.length);
    }
  } finally {
    connection.abort();
  }
}

/**
 * All of the file's bytes, starting with those that an earlier try `left`. Throws a
 * `DownloadError`, at the latest after the last, unless all are right.
 */
export async function* download(
  source: Source,
  repository: Repository,
  file: FileName,
  left: Chunks,
): AsyncIterable<Uint8Array> {
  const url = `${source.folder}/${file}`;
  requireHost(url, "download the offline models");
  const { size, sha256 } = repository.files[file];
  const hash = platform.sha256();
  let received = 0;
  async function* counted(chunks: Chunks): AsyncIterable<Uint8Array> {
    for await (const chunk of chunks) {
      received += chunk.length;
      hash.update(chunk);
      yield chunk;
      if (received > size) return;
    }
  }

  yield* counted(left);
  for (let resumptions = 0; received < size; resumptions++) {
    const before = received;
    const mayResume = (): boolean => received > before && resumptions < MAX_RESUMPTIONS;
    try {
      yield* counted(request(url, source, received));
    } catch (error) {
      if (!mayResume()) throw error;
    }
    if (received < size && !mayResume()) {
      throw new DownloadError(`${url} ended after ${received} of ${size} bytes`, "wrong");
    }
  }
  if (hash.digest("hex") !== sha256) {
    throw new DownloadError(`${url} gave a file with the wrong checksum`, "wrong");
  }
}

/** The variable is the one that Hugging Face's own clients read. */
function stallLimit(): number {
  const seconds = Number(readEnv("HF_HUB_DOWNLOAD_TIMEOUT"));
  return seconds > 0 ? seconds : DEFAULT_STALL_SECONDS;
}
