// The values that agent frameworks give. See index.mjs for the form.
import { createOpenAI } from "@ai-sdk/openai";
import { ChatAnthropic } from "@langchain/anthropic";
import { mapChatMessagesToStoredMessages } from "@langchain/core/messages";
import { ChatOpenAI } from "@langchain/openai";
import { Agent as MastraAgent } from "@mastra/core/agent";
import { createTool } from "@mastra/core/tools";
import * as agents from "@openai/agents";
import * as langchain from "langchain";
import OpenAI from "openai";
import { z } from "zod";
import { bothTurns, QUESTION, RESULT } from "./provider.mjs";

const schema = z.object({ city: z.string(), notify: z.string() });
const described = { name: "weather", description: "Tells the weather." };

export function openAiAgents(url) {
  agents.setTracingDisabled(true);
  const model = new agents.OpenAIResponsesModel(new OpenAI({ baseURL: url, apiKey: "test" }), "m");
  const tools = [agents.tool({ ...described, parameters: schema, execute: () => RESULT })];
  const agent = new agents.Agent({ name: "Guide", model, tools });
  const run = (options) =>
    new agents.Runner({ tracingDisabled: true }).run(agent, QUESTION, options);
  return {
    whole: {
      result: () => run(),
      history: async () => (await run()).history,
      output: async () => (await run()).output,
      newItems: async () => (await run()).newItems,
      stream: () => run({ stream: true }),
    },
  };
}

const aiSdk = (version) => async (url) => {
  const ai = await import(`ai${version}`);
  const provider = await import(version ? `ai${version}-openai` : "@ai-sdk/openai");
  const openai = provider.createOpenAI({ baseURL: url, apiKey: "test" });
  const input = ai.jsonSchema(z.toJSONSchema(schema));
  const settings = {
    prompt: QUESTION,
    tools: { weather: { inputSchema: input, parameters: input, execute: async () => RESULT } },
    ...(version === 4
      ? { model: openai.chat("m"), maxSteps: 2 }
      : { model: openai.responses("m"), stopWhen: ai.stepCountIs(2) }),
  };
  const generate = () => ai.generateText(settings);
  const stream = () => ai.streamText(settings);
  const messagesOf = (result) => result.responseMessages ?? result.response.messages;
  async function uiMessages() {
    const asked = { id: "1", role: "user", parts: [{ type: "text", text: QUESTION }] };
    if (version === 4) {
      const responseMessages = messagesOf(await generate());
      return ai.appendResponseMessages({
        messages: [{ ...asked, content: QUESTION }],
        responseMessages,
      });
    }
    const states = ai.readUIMessageStream({ stream: stream().toUIMessageStream() });
    return [asked, (await Array.fromAsync(states)).at(-1)];
  }
  return {
    first: { step: async () => (await generate()).steps[0] },
    last: { step: async () => (await generate()).steps[1] },
    whole: {
      result: generate,
      steps: async () => (await generate()).steps,
      messages: async () => messagesOf(await generate()),
      "UI messages": uiMessages,
      "streamText result": stream,
      fullStream: () => stream().fullStream,
      ...(version !== 4 && { "UI stream": () => stream().toUIMessageStream() }),
    },
  };
};

export const [aiSdk4, aiSdk5, aiSdk6, aiSdkLatest] = [4, 5, 6, ""].map(aiSdk);

const langChain = (modelAt) => (url) => {
  const model = modelAt(url);
  const tools = [langchain.tool(() => RESULT, { ...described, schema })];
  const agent = langchain.createAgent({ model, tools });
  const input = { messages: [{ role: "user", content: QUESTION }] };
  const inMode = (streamMode) => () => agent.stream(input, { streamMode });
  return {
    ...bothTurns({
      message: (text) => model.invoke(text),
      stream: (text) => model.stream(text),
      "joined chunks": async (text) =>
        (await Array.fromAsync(await model.stream(text))).reduce((all, next) => all.concat(next)),
    }),
    whole: {
      state: () => agent.invoke(input),
      messages: async () => (await agent.invoke(input)).messages,
      "stored messages": async () =>
        mapChatMessagesToStoredMessages((await agent.invoke(input)).messages),
      "plain messages": async () =>
        (await agent.invoke(input)).messages.map((message) => ({ ...message })),
      "stream of values": inMode("values"),
      "stream of updates": inMode("updates"),
      "stream of messages": inMode("messages"),
    },
  };
};

const viaOpenAi = (options) => (baseURL) =>
  new ChatOpenAI({ model: "m", apiKey: "test", configuration: { baseURL }, ...options });
export const langChainChat = langChain(viaOpenAi());
export const langChainResponses = langChain(viaOpenAi({ useResponsesApi: true }));
export const langChainStandard = langChain(
  viaOpenAi({ useResponsesApi: true, outputVersion: "v1" }),
);
export const langChainAnthropic = langChain(
  (anthropicApiUrl) => new ChatAnthropic({ model: "m", apiKey: "test", anthropicApiUrl }),
);

export function mastra(url) {
  const model = createOpenAI({ baseURL: url, apiKey: "test" }).responses("m");
  const weather = createTool({
    ...described,
    id: "weather",
    inputSchema: schema,
    execute: () => RESULT,
  });
  const agent = new MastraAgent({
    id: "guide",
    name: "Guide",
    instructions: "Help.",
    model,
    tools: { weather },
  });
  return {
    whole: {
      result: () => agent.generate(QUESTION),
      steps: async () => (await agent.generate(QUESTION)).steps,
      messages: async () => (await agent.generate(QUESTION)).messages,
      "UI messages": async () => (await agent.generate(QUESTION)).response.uiMessages,
      "stream result": () => agent.stream(QUESTION),
      fullStream: async () => (await agent.stream(QUESTION)).fullStream,
    },
  };
}
