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
  /** What the AI SDK's own retries gave up on. */
  lastError?: unknown;
}

function isModel(judge: unknown): judge is LanguageModel {
  return typeof (judge as Partial<LanguageModel> | undefined)?.doGenerate === "function";
}

function identity(judge: unknown): unknown {
  if (isModel(judge)) return { model: judge.modelId, id: `${judge.provider} ${judge.modelId}` };
  return typeof judge === "function" ? { id: (judge as { id?: unknown }).id } : typeof judge;
}

/** Leaves of `judge` only what the core needs, since the object itself may hold keys and cycles. */
export function describeConfig(config: JudgeConfig): unknown {
  return config?.judge ? { ...config, judge: identity(config.judge) } : config;
}

async function generate(
  judge: OwnJudge,
  question: Question,
  signal?: AbortSignal,
): Promise<Generated> {
  const { system, user, schema, maxTokens } = question;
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
    abortSignal: signal,
  });
}

export function fetchFrom(judge: OwnJudge): Fetch {
  return async (_url, { body, signal }) => {
    try {
      const question = JSON.parse(body as string) as Question;
      const { content, finishReason, usage } = await generate(judge, question, signal ?? undefined);
      return globalThis.Response.json({ content, finishReason, usage });
    } catch (thrown) {
      const error = (Object(thrown) as SdkError).lastError ?? thrown;
      const sdk = Object(error) as SdkError;
      const status = Number(sdk.statusCode ?? sdk.status ?? sdk.$metadata?.httpStatusCode);
      if (!(status >= 400 && status < 600)) throw error;
      // Only the server's own body tells spent credit from a rate limit.
      const body = { error: { message: describeError(error), body: sdk.responseBody } };
      return globalThis.Response.json(body, { status, headers: sdk.responseHeaders });
    }
  };
}
