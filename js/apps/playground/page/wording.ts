// The core words its errors for a test's author, who has options and variables. A visitor has
// only this page's fields.
import type { Code } from "../../../host/wasm/core.js";
import { isUnnamed, type Judge, UNNAMED_MODEL } from "./judges.js";

const FIELDS: [setting: RegExp, field: string][] = [
  [/`?\b(openai|anthropic)ApiKey\b`?/g, "the API key"],
  [/`?\bopenaiBaseUrl\b`?/g, "the Base URL"],
  [/(?<=another |capable )`(primary|fallback)Model`/g, "model"],
  [/`(primary|fallback)Model`/g, "the Model field"],
  [/`allow`/g, "“Allowed values or kinds”"],
  [/, and nothing is downloaded while `modelsDir` is set/g, ""],
  [/Pass the chat's messages.*/g, "Write the answer out as a sentence."],
  [/an SDK in docs\/reference\/matchers\.md/g, "an SDK that adjudge knows"],
];

const OPTIONS =
  "anthropicBaseUrl|concurrency|embeddingModel|embeddings|extract|fetch|inputHandling|" +
  "maxInputChars|maxOutputTokens|modelsDir|reasoningEffort|timeout|turns";

const NOT_HERE = new RegExp(
  `\`(\\{ )?(${OPTIONS})\\b|\\b(OPENAI|ANTHROPIC|ADJUDGE|HF|HTTPS|NODE)_[A-Z_]+|npx adjudge|pass JSON\\.stringify|\\bdocs/`,
);

const HOSTED = "Under Judge, choose OpenAI, Anthropic or your own server.";

/** What to do here, in place of advice that is left out. */
const ADVICE: Partial<Record<Code, string>> = {
  bad_endpoint: "Check the settings under Judge.",
  input_too_large: "Shorten the texts.",
  model_unavailable: "Check your connection, and try again.",
  needs_hosted_judge: HOSTED,
  request_rejected: "Check the Model field, under Judge.",
  too_slow: "Shorten the texts, or try a quicker model.",
  unsupported_language: HOSTED,
  unusable_reply: "Under Judge, try a more capable model.",
};

/** What stands in brackets or quotes is the server's or the visitor's, and stays as it is. */
const QUOTED = /("[^"\n]*"|\((?:[^()\n]|\([^()\n]*\))*\))/;
const SENTENCE = new RegExp(`(?:${QUOTED.source}|[^.\\n]|\\.(?!\\s))+\\.?\\s*|\\s+`, "g");

function renamed(sentence: string): string {
  const rename = (part: string): string =>
    FIELDS.reduce((text, [setting, field]) => text.replace(setting, field), part);
  const parts = sentence.split(QUOTED).map((part, at) => (at % 2 ? part : rename(part)));
  return parts.join("").replace(/^the (?=API|Base|Model)/, "The ");
}

function isForTests(sentence: string): boolean {
  return sentence.split(QUOTED).some((part, at) => at % 2 === 0 && NOT_HERE.test(part));
}

export function forVisitor(message: string, code?: Code): string {
  const withoutMatcher = message.replace(/^to[A-Z]\w+: /, "");
  const sentences = Array.from(withoutMatcher.matchAll(SENTENCE), ([sentence]) =>
    renamed(sentence),
  );
  const kept = sentences.filter((sentence, at) => at === 0 || !isForTests(sentence));
  const advice = kept.length < sentences.length && code ? ADVICE[code] : undefined;
  return [kept.join("").trim(), advice].filter(Boolean).join(" ");
}

/** The core begins a fault with the model's name, which the visitor may not have given. */
export function aboutJudge(judge: Judge, message: string, code?: Code): string {
  if (!isUnnamed(judge) || !message.startsWith(`${UNNAMED_MODEL} `)) return message;
  return code === "unknown_model"
    ? "Your server needs a model's name, or the Base URL is wrong. Check both under Judge."
    : `Your server${message.slice(UNNAMED_MODEL.length)}`;
}
