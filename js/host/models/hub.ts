// Where models are downloaded from, and with which credentials.
import { requirePermission } from "../deno.js";
import { readEnv } from "../env.js";
import { AdjudgeError } from "../error.js";
import type { Repository } from "./catalog.js";

const HUGGING_FACE = "https://huggingface.co";

/** One place that may have a model's files. */
export interface Source {
  /** What a file's name is added to. It has no credentials or query, so it is safe to print. */
  folder: string;
  headers: Record<string, string>;
  /** Whether `headers` holds HF_TOKEN, which no model of ours needs. */
  hasToken?: boolean;
}

export interface Hub {
  address: string;
  /** To be tried in order. */
  sources: Source[];
}

/** As Hugging Face's own clients read their switches. */
function isOn(variable: string): boolean {
  return /^(1|on|yes|true)$/i.test(readEnv(variable)?.trim() ?? "");
}

function parse(given: string, setting: string): { address: string; authorization?: string } {
  try {
    const { protocol, origin, pathname, username, password } = new URL(given);
    // A slash in a password would move the rest of it into the path.
    if (!/^https?:$/.test(protocol) || pathname.includes("@")) throw new TypeError();
    const address = origin + pathname.replace(/\/$/, "");
    if (!username && !password) return { address };
    return {
      address,
      authorization: `Basic ${btoa(decodeURIComponent(`${username}:${password}`))}`,
    };
  } catch {
    throw new AdjudgeError(
      "model_unavailable",
      `${setting} is not a valid http or https URL. Set it to your mirror's address, with any ` +
        "credentials percent-encoded, or unset it to use huggingface.co.",
    );
  }
}

function token(): string | undefined {
  const value = isOn("HF_HUB_DISABLE_IMPLICIT_TOKEN") ? "" : (readEnv("HF_TOKEN")?.trim() ?? "");
  // The error about a header with any other character would quote it.
  return /^[!-~]+$/.test(value) ? value : undefined;
}

/** `modelsUrl` is the user's `modelsDir`, if that is a URL. */
export function findHub({ name, revision }: Repository, modelsUrl?: string): Hub {
  if (!modelsUrl) requirePermission("env", ["HF_ENDPOINT"], "look for a mirror of the models");
  if (!modelsUrl && isOn("HF_HUB_OFFLINE")) {
    throw new AdjudgeError(
      "model_unavailable",
      `The offline judge needs the model ${name}, which is not on this machine, and ` +
        "HF_HUB_OFFLINE forbids downloading it.\nRun `npx adjudge models pull` without that " +
        "variable, or set `modelsDir` to a folder filled by `npx adjudge models pull --dir DIR`.",
    );
  }
  const { address, authorization } = modelsUrl
    ? parse(modelsUrl, "`modelsDir`")
    : parse(readEnv("HF_ENDPOINT") || HUGGING_FACE, "HF_ENDPOINT");
  // A key from the environment goes only to its vendor, or to an address from the environment.
  const bearer = authorization || (modelsUrl && address !== HUGGING_FACE) ? undefined : token();
  const value = bearer ? `Bearer ${bearer}` : authorization;
  const headers: Source["headers"] = value ? { authorization: value } : {};
  // A URL of the user's may be a plain folder, and some mirrors serve only `main`.
  const paths = new Set([...(modelsUrl ? [""] : []), `/resolve/${revision}`, "/resolve/main"]);
  const source = (path: string): Source => ({
    folder: `${address}/${name}${path}`,
    headers,
    hasToken: Boolean(bearer),
  });
  return { address, sources: [...paths].map(source) };
}
