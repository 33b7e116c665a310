// Lets the user's function or AI SDK model stand where a server would, so that timeouts, retries
// and every rule about replies apply to it unchanged.
import type { JudgeConfig, OwnJudge } from "../host/wasm/core.js";
import { describeError } from "../host/error.js";
import type { Fetch } from "../host/http.js";

interface Question {
  system: string;
  user: string;
  schema: object;
  maxTokens: number;
  effort: string | null;
}

type Tokens = number | { total?: number } | undefined;

interface Generated {
  content: unknown;
  finishReason?: string | { unified: string };
  usage?: { inputTokens?: Tokens; outputTokens?: Tokens };
}

interface LanguageModel {
  provider: string;
  modelId: string;
  doGenerate(options: object): PromiseLike<Generated>;
}

interface SdkError {
  statusCode?: number;
  status?: number;
  $metadata?: { httpStatusCode?: number };
  responseHeaders?: Record<string, string>;
  responseBody?: string;
  /** The same two, as the vendors' own SDKs give them. */
  headers?: Headers | Record<string, string>;
  error?: unknown;
  /** What the AI SDK's own retries gave up on. */
  lastError?: unknown;
}

function isModel(judge: unknown): judge is LanguageModel {
  return typeof (judge as Partial<LanguageModel> | undefined)?.doGenerate === "function";
}

function identity(judge: unknown): unknown {
  if (isModel(judge)) return { model: judge.modelId, id: `${judge.provider} ${judge.modelId}` };
  if (typeof judge === "function") return { id: (judge as { id?: unknown }).id };
  return judge === "offline" ? judge : typeof judge;
}

/** Leaves of `judge` only what the core needs, since the object itself may hold keys and cycles. */
export function describeConfig(config: JudgeConfig): unknown {
  return config?.judge ? { ...config, judge: identity(config.judge) } : config;
}

async function generate(
  judge: OwnJudge,
  question: Question,
  headers: Record<string, string>,
  signal?: AbortSignal,
): Promise<Generated> {
  const { system, user, schema, maxTokens, effort } = question;
  if (typeof judge === "function") {
    const reply = await judge(`${system}\n\n${user}`, { schema, signal });
    return { content: typeof reply === "string" ? reply : JSON.stringify(reply) };
  }
  return (judge as LanguageModel).doGenerate({
    prompt: [
      { role: "system", content: system },
      { role: "user", content: [{ type: "text", text: user }] },
    ],
    responseFormat: { type: "json", name: "verdict", schema },
    maxOutputTokens: maxTokens,
    ...(effort && { reasoning: effort }),
    headers,
    abortSignal: signal,
  });
}

function responseTo(thrown: unknown): Response {
  const error = (Object(thrown) as SdkError).lastError ?? thrown;
  const sdk = Object(error) as SdkError;
  const status = Number(sdk.statusCode ?? sdk.status ?? sdk.$metadata?.httpStatusCode);
  if (!(status >= 400 && status < 600)) throw error;
  // Only the server's own body tells spent credit from a rate limit.
  const body = { error: { message: describeError(error), body: sdk.responseBody ?? sdk.error } };
  return globalThis.Response.json(body, { status, headers: sdk.responseHeaders ?? sdk.headers });
}

/** The core tells one judge's troubles from another's by which `fetch` it has. */
const fetches = new WeakMap<object, Fetch>();

export function fetchFrom(judge: JudgeConfig["judge"]): Fetch | undefined {
  if (typeof judge !== "function" && !isModel(judge)) return undefined;
  const fetch: Fetch = async (_url, { body, headers, signal }) => {
    try {
      const question = JSON.parse(body as string) as Question;
      const given = { ...(headers as Record<string, string>) };
      delete given["content-type"];
      const generated = await generate(judge, question, given, signal ?? undefined);
      const { content, finishReason, usage } = generated;
      return globalThis.Response.json({ content, finishReason, usage });
    } catch (thrown) {
      return responseTo(thrown);
    }
  };
  if (!fetches.has(judge)) fetches.set(judge, fetch);
  return fetches.get(judge);
}
