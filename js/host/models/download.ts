// Fetches one file of a model from the hub or a mirror, and checks it on the way.
import { platform } from "#platform";
import { requireHost, requirePermission } from "../deno.js";
import { readEnv } from "../env.js";
import { AdjudgeError, describeError } from "../error.js";
import { AbortController, clearTimeout, fetch, setTimeout } from "../natives.js";
import type { FileName, Repository } from "./catalog.js";

const DEFAULT_STALL_SECONDS = 30;
const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** The fault lies with the network or the server. The message names the URL. */
export class DownloadError extends Error {
  constructor(
    message: string,
    readonly worthRetrying: boolean,
  ) {
    super(message);
  }
}

export interface Hub {
  /** Has no credentials or query, so it is safe to print. */
  address: string;
  headers: Record<string, string>;
  /** Serves OWNER/NAME/FILE, as `models pull --dir` leaves them, in place of the hub's paths. */
  isFolder?: boolean;
}

/** `modelsUrl` is the user's `modelsDir`, if that is a URL. */
export function findHub(modelsUrl?: string): Hub {
  if (!modelsUrl) requirePermission("env", ["HF_ENDPOINT"], "look for a mirror of the models");
  try {
    const { protocol, origin, pathname, username, password } = new URL(
      modelsUrl ?? (readEnv("HF_ENDPOINT") || "https://huggingface.co"),
    );
    // A slash in a password would move the rest of it into the path.
    if (!/^https?:$/.test(protocol) || pathname.includes("@")) throw new TypeError();
    const address = origin + pathname.replace(/\/$/, "");
    if (!username && !password) return { address, headers: {} };
    const credentials = btoa(decodeURIComponent(`${username}:${password}`));
    return { address, headers: { authorization: `Basic ${credentials}` } };
  } catch {
    throw new AdjudgeError(
      "model_unavailable",
      `${modelsUrl ? "`modelsDir`" : "HF_ENDPOINT"} is not a valid http or https URL. ` +
        "Set it to your mirror's address, with any " +
        "credentials percent-encoded, or unset it to use huggingface.co.",
    );
  }
}

/** The file's bytes. Throws a `DownloadError`, at the latest after the last, unless all are right. */
export async function* download(
  hub: Hub,
  repository: Repository,
  file: FileName,
): AsyncIterable<Uint8Array> {
  const revision = hub.isFolder ? "" : `/resolve/${repository.revision}`;
  const url = `${hub.address}/${repository.name}${revision}/${file}`;
  requireHost(url, "download the offline models");
  const { size, sha256 } = repository.files[file];
  const fail = (why: string, retry = true): Error => new DownloadError(`${url} ${why}`, retry);
  const connection = new AbortController();
  const stallSeconds = stallLimit();
  const promptly = async <T>(step: Promise<T>): Promise<T> => {
    const limit = Math.min(stallSeconds * 1000, LONGEST_TIMER_MS);
    const timer = setTimeout(() => connection.abort(), limit);
    try {
      return await step;
    } catch (error) {
      if (connection.signal.aborted) throw fail(`sent nothing for ${stallSeconds} s`);
      throw fail(`could not be fetched (${describeError(error)})`);
    } finally {
      clearTimeout(timer);
    }
  };

  try {
    const { ok, status, headers, body } = await promptly(
      fetch(url, { headers: hub.headers, signal: connection.signal }),
    );
    if (!ok || !body) throw fail(`answered with status ${status}`, status >= 500 || status === 429);
    const reader = body.getReader();
    const hash = platform.sha256();
    let received = 0;
    while (received <= size) {
      const { done, value } = await promptly(reader.read());
      if (done) break;
      received += value.length;
      hash.update(value);
      yield value;
    }
    if (hash.digest("hex") === sha256) return;
    if (headers.get("content-type")?.includes("html")) {
      throw fail("gave a web page instead of the file, perhaps a proxy's or a sign-in page", false);
    }
    if (received < size) throw fail(`ended after ${received} of ${size} bytes`);
    throw fail("gave a file with the wrong checksum");
  } finally {
    connection.abort();
  }
}

/** The variable is the one that Hugging Face's own clients read. */
function stallLimit(): number {
  const seconds = Number(readEnv("HF_HUB_DOWNLOAD_TIMEOUT"));
  return seconds > 0 ? seconds : DEFAULT_STALL_SECONDS;
}
