// An app on each real client, with a recorded `fetch`. It prints all that each gave it, or its error.
// Usage: node recorded-app.mjs URL KEY QUESTION OPTIONS
import { createOpenAI } from "@ai-sdk/openai";
import Anthropic from "@anthropic-ai/sdk";
import { ChatAnthropic } from "@langchain/anthropic";
import { ChatOpenAI } from "@langchain/openai";
import { generateText, jsonSchema, stepCountIs, streamText } from "ai";
import OpenAI from "openai";
// By its path, since this folder has a package.json of its own.
import { recordedFetch } from "../../pkg/js/index.js";
import { RESULT } from "./provider.mjs";

globalThis.AI_SDK_LOG_WARNINGS = false;
const [baseURL, apiKey, prompt, options] = process.argv.slice(2);
const fetch = recordedFetch(JSON.parse(options));

const openai = new OpenAI({ baseURL, apiKey, fetch });
const anthropic = new Anthropic({ baseURL, apiKey, fetch });
const chat = { model: "m", messages: [{ role: "user", content: prompt }] };
const weather = { inputSchema: jsonSchema({ type: "object" }), execute: () => RESULT };
const model = createOpenAI({ baseURL, apiKey, fetch })("m");
const agent = { model, prompt, tools: { weather }, stopWhen: stepCountIs(2) };
const viaOpenAi = new ChatOpenAI({ model: "m", apiKey, configuration: { baseURL, fetch } });
const viaAnthropic = new ChatAnthropic({
  model: "m",
  apiKey,
  anthropicApiUrl: baseURL,
  clientOptions: { fetch },
});

async function all(stream, pick = (chunk) => chunk) {
  const chunks = [];
  for await (const chunk of await stream) chunks.push(pick(chunk));
  return chunks;
}
const said = ({ content, tool_calls }) => ({ content, tool_calls });
const rethrowing = (part) => {
  if (part.type === "error") throw part.error;
  return [part.type, part.text];
};

const apps = {
  "OpenAI chat": () => openai.chat.completions.create(chat),
  "OpenAI chat stream": () => all(openai.chat.completions.create({ ...chat, stream: true })),
  "OpenAI responses": () => openai.responses.create({ model: "m", input: prompt }),
  "OpenAI responses stream": () => all(openai.responses.stream({ model: "m", input: prompt })),
  Anthropic: () => anthropic.messages.create({ ...chat, max_tokens: 9 }),
  "Anthropic stream": () =>
    all(anthropic.messages.create({ ...chat, max_tokens: 9, stream: true })),
  "AI SDK": async () => (await generateText(agent)).steps.map(({ text }) => text),
  "AI SDK stream": () => all(streamText({ ...agent, onError() {} }).fullStream, rethrowing),
  "LangChain OpenAI": async () => said(await viaOpenAi.invoke(prompt)),
  "LangChain OpenAI stream": () => all(viaOpenAi.stream(prompt), said),
  "LangChain Anthropic": async () => said(await viaAnthropic.invoke(prompt)),
  "LangChain Anthropic stream": () => all(viaAnthropic.stream(prompt), said),
};

const results = {};
for (const [name, app] of Object.entries(apps)) {
  results[name] = await app().catch(({ message }) => ({ thrown: message }));
}
console.log(JSON.stringify(results));
