// The judges that a visitor may choose, and the configuration that each choice stands for.
import type { JudgeConfig } from "../../../host/wasm/core.js";

export type JudgeKind = "offline" | "openai" | "anthropic" | "server";

/** Each kind has its own, so that one vendor's key is never sent to another. */
export interface Judge {
  kind: JudgeKind;
  key: string;
  model: string;
  url: string;
}

export const JUDGES: Record<JudgeKind, Judge> = {
  offline: { kind: "offline", key: "", model: "", url: "" },
  openai: { kind: "openai", key: "", model: "", url: "" },
  anthropic: { kind: "anthropic", key: "", model: "", url: "" },
  server: { kind: "server", key: "", model: "", url: "http://localhost:11434/v1" },
};

/** A model on a laptop may take this long to load and answer. */
const SERVER_TIMEOUT_MS = 120_000;

/** A server with one model ignores the name. Given none, the core would name and price OpenAI's. */
export const UNNAMED_MODEL = "default";

export const isUnnamed = ({ kind, model }: Judge): boolean => kind === "server" && !model.trim();

/** What must still be typed. Without it the core would quietly use the offline judge. */
export function missingSetting({ kind, key, url }: Judge): string | undefined {
  if (kind === "server") return url.trim() ? undefined : "the server's URL";
  return kind === "offline" || key.trim() ? undefined : "your API key";
}

export function configOf(judge: Judge): JudgeConfig {
  const [key, model, url] = [judge.key, judge.model, judge.url].map((it) => it.trim() || undefined);
  switch (judge.kind) {
    case "offline":
      return {};
    case "openai":
      return { openaiApiKey: key, primaryModel: model };
    case "anthropic":
      return { anthropicApiKey: key, fallbackModel: model };
    case "server":
      return {
        openaiBaseUrl: url,
        openaiApiKey: key,
        primaryModel: model ?? UNNAMED_MODEL,
        timeout: SERVER_TIMEOUT_MS,
      };
  }
}
