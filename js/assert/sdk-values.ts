// Makes the SDKs' objects fit for JSON, which would lose their getters and choke on their files.
// What they mean is for the core to say.

type Fields = Record<string, unknown>;

/** Stands for an image or a file, which no check reads. */
export const A_FILE = "(a file)";

/** Whether the bytes under `key` are an attachment of a chat message. */
export function isAttachment(holder: Fields, key: string): boolean {
  // Bedrock's are the one field of their object.
  if (/^(bytes|redactedContent)$/.test(key)) return Object.keys(holder).length === 1;
  return (
    "mediaType" in holder || "mimeType" in holder || /^(image|file|data)$/.test(String(holder.type))
  );
}

export function isToolResult(holder: Fields, key: string): boolean {
  return (key === "output" || key === "result") && "toolCallId" in holder;
}

interface AgentsResult {
  input: unknown;
  newItems: Fields[];
  rawResponses: Fields[];
  interruptions?: unknown[];
  finalOutput: unknown;
}

/** `value` is what `toJSON` has made of `holder[key]`. */
export function forJson(holder: Fields, key: string, value: object): unknown {
  // The AI SDK's steps keep the HTTP exchange and the app's own objects.
  if (holder.finishReason && holder.usage && "warnings" in holder) {
    if (/^(request|(runtime|tools)Context|experimental_context)$/.test(key)) return undefined;
    const { messages, modelId } = value as { messages?: Fields[]; modelId?: string };
    // Only a result that opens the run is not also in a step.
    if (key === "response")
      return { modelId, messages: messages?.slice(0, 1).filter(({ role }) => role === "tool") };
  }
  // In OpenAI's Agents SDK, a result has only getters, and a tool that never ran has no status.
  if ("newItems" in value && "rawResponses" in value && "finalOutput" in value) {
    const result = value as AgentsResult;
    return {
      input: result.input,
      newItems: result.newItems,
      rawResponses: result.rawResponses.map(({ output, usage }) => ({ output, usage })),
      finalOutput: (result.interruptions?.length ? null : result.finalOutput) ?? null,
    };
  }
  if ("rawItem" in value && "executionStatus" in (holder[key] as object)) {
    const { executionStatus = false } = holder[key] as Fields;
    return { type: (value as Fields).type, rawItem: value.rawItem, executionStatus };
  }
  return value;
}
