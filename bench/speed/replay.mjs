// A rerun of recorded cases, against the same suite with a constant output.
import { atMost, duration, leastOf, table, times } from "./measure.mjs";
import { suiteOf } from "./run-vitest.mjs";

const CLIENTS = {
  "`fetch`": `const ask = async (input) => {
    const body = JSON.stringify({ model: "m", messages: messages(input) });
    return (await (await fetch(baseURL, { method: "POST", body })).json()).choices[0].message.content;
  };`,
  OpenAI: `import OpenAI from "openai";
    const { completions } = new OpenAI({ baseURL, apiKey: "none", fetch }).chat;
    const ask = async (input) =>
      (await completions.create({ model: "m", messages: messages(input) })).choices[0].message.content;`,
  "AI SDK": `import { createOpenAI } from "@ai-sdk/openai";
    import { generateText } from "ai";
    const model = createOpenAI({ baseURL, apiKey: "none", fetch }).chat("m");
    const ask = async (prompt) => (await generateText({ model, system, prompt })).text;`,
};

/** The first run records. After it, a request would fail the suite. */
const source = (client, output) => `
  import { existsSync } from "node:fs";
  import { describe, recordedFetch, test } from "adjudge/vitest";
  const [baseURL, isRerun] = ["http://localhost/v1", existsSync("recordings")];
  const system = "Answer from the policy. ".repeat(40);
  const content = "You can return it within 30 days of delivery. ".repeat(10);
  const messages = (input) => [{ role: "system", content: system }, { role: "user", content: input }];
  const choices = [{ index: 0, message: { role: "assistant", content }, finish_reason: "stop" }];
  const usage = { prompt_tokens: 250, completion_tokens: 110, total_tokens: 360 };
  const send = async () => {
    if (isRerun) throw new Error("A request was made.");
    return Response.json({ object: "chat.completion", model: "m", choices, usage });
  };
  const fetch = recordedFetch({ fetch: send, config: { recordings: "recordings" } });
  ${client}
  const rows = Array.from({ length: 1000 }, (_, id) => ({ input: "Can I return order " + id + "?" }));
  const right = ({ output }) => output === content;
  describe("returns", { evaluators: [right], minScores: { right: 1 } }, () => {
    test.each(rows)("$input", async ({ input }) => ${output});
  });`;

const flags = ["--reporter=dot", "--reporter=adjudge/vitest/reporter"];
const print = table("1,000 recorded cases", ["Client", "Constant", "Replayed", "Ratio", "Target"]);
for (const [name, client] of Object.entries(CLIENTS)) {
  const suites = ["content", "ask(input)"].map((output) =>
    suiteOf([source(client, output)], flags),
  );
  suites[1]();
  const [constant, replayed] = await leastOf(5, suites);
  const ratio = replayed / constant;
  print(name, duration(constant), duration(replayed), times(ratio), atMost(ratio, 1.5));
}
