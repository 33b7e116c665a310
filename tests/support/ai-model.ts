import { MockLanguageModelV3 } from "ai/test";

/** An AI SDK model that gives each content list, or throws each error, in turn. */
export function scriptedModel(...replies) {
  return new MockLanguageModelV3({
    doGenerate: async () => {
      const content = replies.length > 1 ? replies.shift() : replies[0];
      if (content instanceof Error) throw content;
      const unified = content[0].type === "tool-call" ? "tool-calls" : "stop";
      const usage = { inputTokens: { total: 7 }, outputTokens: { total: 3 } };
      return { content, finishReason: { unified }, usage, warnings: [] };
    },
  });
}
