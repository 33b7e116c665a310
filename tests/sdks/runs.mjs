// Runs of the real frameworks that do not go straight from a call to an answer.
import * as agents from "@openai/agents";
import { removeAllTools } from "@openai/agents-core/extensions";
import OpenAI from "openai";
import { z } from "zod";
import { QUESTION, RESULT } from "./provider.mjs";

const schema = z.object({ city: z.string(), notify: z.string() });

export function agentRuns(url) {
  agents.setTracingDisabled(true);
  const model = new agents.OpenAIResponsesModel(new OpenAI({ baseURL: url, apiKey: "test" }), "m");
  const agentWith = (tool, more) => {
    const weather = agents.tool({
      name: "weather",
      description: "",
      parameters: schema,
      execute: () => RESULT,
      ...tool,
    });
    return new agents.Agent({ name: "Guide", model, tools: [weather], ...more });
  };
  const careful = agentWith({ needsApproval: true });
  return {
    waiting: (options) => agents.run(careful, QUESTION, options),
    async denied() {
      const { state, interruptions } = await agents.run(careful, QUESTION);
      state.reject(interruptions[0], { message: RESULT });
      return agents.run(careful, state);
    },
    endedByTool: () =>
      agents.run(agentWith({}, { toolUseBehavior: "stop_on_first_tool" }), QUESTION),
    filtered() {
      const next = new agents.Agent({ name: "Next", model, instructions: RESULT });
      const handoffs = [
        agents.handoff(next, { toolNameOverride: "weather", inputFilter: removeAllTools }),
      ];
      return agents.run(new agents.Agent({ name: "Guide", model, handoffs }), QUESTION);
    },
  };
}

export async function aiSdkRuns(url, version) {
  const ai = await import(`ai${version}`);
  const provider = await import(version ? `ai${version}-openai` : "@ai-sdk/openai");
  const model = provider.createOpenAI({ baseURL: url, apiKey: "test" }).chat("m");
  const toolsOf = (more) => ({
    weather: ai.tool({ inputSchema: schema, execute: () => RESULT, ...more }),
  });
  const twoSteps = { model, prompt: QUESTION, stopWhen: ai.stepCountIs(2) };
  return {
    async resumed(run) {
      const tools = toolsOf({ needsApproval: true });
      const asked = await ai.generateText({ model, tools, prompt: QUESTION });
      const { approvalId } = asked.content.find((part) => part.approvalId);
      const approval = { type: "tool-approval-response", approvalId, approved: true };
      const messages = [
        { role: "user", content: QUESTION },
        ...(asked.responseMessages ?? asked.response.messages),
      ];
      return ai[run]({
        model,
        tools,
        messages: [...messages, { role: "tool", content: [approval] }],
      });
    },
    snapshots: () =>
      ai.readUIMessageStream({
        stream: ai.streamText({ ...twoSteps, tools: toolsOf() }).toUIMessageStream(),
      }),
    withBytes: () =>
      ai.generateText({
        ...twoSteps,
        tools: toolsOf({ execute: () => ({ text: RESULT, chart: Buffer.from("PNG") }) }),
      }),
    /** The provider's `/say/TEXT` answers with that text. */
    structured(run, text, output) {
      const baseURL = `${url}/say/${encodeURIComponent(text)}`;
      const model = provider.createOpenAI({ baseURL, apiKey: "test" }).chat("m");
      return ai[run]({ model, prompt: QUESTION, ...output(ai) });
    },
  };
}
