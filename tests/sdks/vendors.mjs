// The values that the vendors' own clients give. See index.mjs for the form.
import Anthropic from "@anthropic-ai/sdk";
import * as aws from "@aws-sdk/client-bedrock-runtime";
import { GoogleGenAI } from "@google/genai";
import { Mistral } from "@mistralai/mistralai";
import { NodeHttpHandler } from "@smithy/node-http-handler";
import { Ollama } from "ollama";
import OpenAI from "openai";
import { bothTurns, QUESTION, RESULT } from "./provider.mjs";

const user = (content) => ({ role: "user", content });

export function openAiChat(url) {
  const api = new OpenAI({ baseURL: url, apiKey: "test" }).chat.completions;
  const body = (...messages) => ({ model: "m", messages });
  const ask = async (...messages) => (await api.create(body(...messages))).choices[0].message;
  const weather = { name: "weather", description: "", parameters: {}, function: () => RESULT };
  const runner = () =>
    api.runTools({ ...body(user(QUESTION)), tools: [{ type: "function", function: weather }] });
  return {
    ...bothTurns({
      completion: (text) => api.create(body(user(text))),
      choice: async (text) => (await api.create(body(user(text)))).choices[0],
      message: (text) => ask(user(text)),
      stream: (text) => api.create({ ...body(user(text)), stream: true }),
      "stream helper": (text) => api.stream(body(user(text))),
    }),
    whole: {
      async messages() {
        const first = await ask(user(QUESTION));
        const result = { role: "tool", tool_call_id: first.tool_calls[0].id, content: RESULT };
        return [user(QUESTION), first, result, await ask(result)];
      },
      runTools: runner,
      async "runTools messages"() {
        const run = runner();
        await run.done();
        return run.messages;
      },
    },
  };
}

export function openAiResponses(url) {
  const api = new OpenAI({ baseURL: url, apiKey: "test" }).responses;
  const ask = (input) => api.create({ model: "m", input });
  return {
    ...bothTurns({
      response: ask,
      output: async (input) => (await ask(input)).output,
      stream: (input) => api.create({ model: "m", input, stream: true }),
      "stream helper": (input) => api.stream({ model: "m", input }),
    }),
    whole: {
      async items() {
        const result = { type: "function_call_output", call_id: "call_1", output: RESULT };
        const [first, last] = [await ask(QUESTION), await ask([result])];
        return [user(QUESTION), ...first.output, result, ...last.output];
      },
    },
  };
}

export function anthropic(url) {
  const api = new Anthropic({ baseURL: url, apiKey: "test" }).messages;
  const body = (content) => ({ model: "m", max_tokens: 99, messages: [user(content)] });
  return {
    ...bothTurns({
      message: (text) => api.create(body(text)),
      content: async (text) => (await api.create(body(text))).content,
      stream: (text) => api.create({ ...body(text), stream: true }),
      "stream helper": (text) => api.stream(body(text)),
    }),
    whole: {
      async messages() {
        const result = [{ type: "tool_result", tool_use_id: "toolu_1", content: RESULT }];
        const { role, content } = await api.create(body(QUESTION));
        return [user(QUESTION), { role, content }, user(result), await api.create(body(result))];
      },
    },
  };
}

export function gemini(url) {
  const client = new GoogleGenAI({ apiKey: "test", httpOptions: { baseUrl: url } });
  const ask = (contents) => client.models.generateContent({ model: "m", contents });
  const result = { functionResponse: { name: "weather", response: { output: RESULT } } };
  async function history(send) {
    const chat = client.chats.create({ model: "m" });
    for (const message of [QUESTION, result]) await send(chat, { message });
    return chat.getHistory();
  }
  return {
    ...bothTurns({
      response: ask,
      candidate: async (text) => (await ask(text)).candidates[0],
      content: async (text) => (await ask(text)).candidates[0].content,
      stream: (contents) => client.models.generateContentStream({ model: "m", contents }),
    }),
    whole: {
      history: () => history((chat, message) => chat.sendMessage(message)),
      "streamed history": () =>
        history(async (chat, message) => Array.fromAsync(await chat.sendMessageStream(message))),
    },
  };
}

export function bedrock(url) {
  const client = new aws.BedrockRuntimeClient({
    endpoint: url,
    region: "eu-north-1",
    credentials: { accessKeyId: "test", secretAccessKey: "test" },
    requestHandler: new NodeHttpHandler(),
    defaultsMode: "standard",
  });
  const body = (block) => ({ modelId: "m", messages: [user([block])] });
  const ask = (block) => client.send(new aws.ConverseCommand(body(block)));
  const stream = (text) => client.send(new aws.ConverseStreamCommand(body({ text })));
  return {
    ...bothTurns({
      response: (text) => ask({ text }),
      message: async (text) => (await ask({ text })).output.message,
      "stream response": stream,
      stream: async (text) => (await stream(text)).stream,
    }),
    whole: {
      async messages() {
        const result = { toolResult: { toolUseId: "t1", content: [{ text: RESULT }] } };
        const [first, last] = [await ask({ text: QUESTION }), await ask(result)];
        return [
          user([{ text: QUESTION }]),
          first.output.message,
          user([result]),
          last.output.message,
        ];
      },
    },
  };
}

export function mistral(url) {
  const api = new Mistral({ serverURL: `${url}/mistral`, apiKey: "test" }).chat;
  const body = (message) => ({ model: "m", messages: [message] });
  const ask = async (message) => (await api.complete(body(message))).choices[0].message;
  return {
    ...bothTurns({
      response: (text) => api.complete(body(user(text))),
      message: (text) => ask(user(text)),
      stream: (text) => api.stream(body(user(text))),
    }),
    whole: {
      async messages() {
        const result = { role: "tool", toolCallId: "call00001", name: "weather", content: RESULT };
        return [user(QUESTION), await ask(user(QUESTION)), result, await ask(result)];
      },
    },
  };
}

export function ollama(url) {
  const client = new Ollama({ host: url });
  const ask = (message, stream = false) => client.chat({ model: "m", messages: [message], stream });
  const { first, last } = bothTurns({
    response: (text) => ask(user(text)),
    message: async (text) => (await ask(user(text))).message,
    stream: (text) => ask(user(text), true),
  });
  return {
    first,
    last: {
      ...last,
      generate: () => client.generate({ model: "m", prompt: RESULT }),
      "generate stream": () => client.generate({ model: "m", prompt: RESULT, stream: true }),
    },
    whole: {
      async messages() {
        const result = { role: "tool", tool_name: "weather", content: RESULT };
        return [
          user(QUESTION),
          (await ask(user(QUESTION))).message,
          result,
          (await ask(result)).message,
        ];
      },
    },
  };
}
