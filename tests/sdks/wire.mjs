// One turn of a model, as each vendor's API writes it. A turn is { thought?, text, call? }.
// Each format has `whole` for a plain reply, and `events` for a streamed one.

/** Three characters at a time, so that every word and value is cut. */
const pieces = (text = "") => text.match(/[^]{1,3}/g) ?? [];
const json = (call) => JSON.stringify(call.args);
const present = (...items) => items.filter(Boolean);

const chatCall = (call, text) => ({
  id: "call00001",
  type: "function",
  function: { name: call.name, arguments: text },
});
const chatHead = (object, call) => ({
  id: call ? "chat_1" : "chat_2",
  object,
  created: 1,
  model: "m",
});
const chatUsage = { prompt_tokens: 11, completion_tokens: 7, total_tokens: 18 };

export const chat = {
  whole: ({ text, call }) => ({
    ...chatHead("chat.completion", call),
    choices: [
      {
        index: 0,
        message: {
          role: "assistant",
          content: text,
          ...(call && { tool_calls: [chatCall(call, json(call))] }),
        },
        finish_reason: call ? "tool_calls" : "stop",
      },
    ],
    usage: chatUsage,
  }),
  events({ text, call }, { wholeCalls = false } = {}) {
    const chunk = (delta, finish_reason = null) => ({
      ...chatHead("chat.completion.chunk", call),
      choices: [{ index: 0, delta, finish_reason }],
    });
    const calls = (fields) => chunk({ tool_calls: [{ index: 0, ...fields }] });
    return [
      chunk({ role: "assistant", content: "" }),
      ...pieces(text).map((content) => chunk({ content })),
      ...(call ? [calls(chatCall(call, wholeCalls ? json(call) : ""))] : []),
      ...pieces(call && !wholeCalls ? json(call) : "").map((piece) =>
        calls({ function: { arguments: piece } }),
      ),
      chunk({}, call ? "tool_calls" : "stop"),
      { ...chatHead("chat.completion.chunk", call), choices: [], usage: chatUsage },
    ];
  },
};

/** Mistral sends each call in one chunk. */
export const mistral = { ...chat, events: (turn) => chat.events(turn, { wholeCalls: true }) };

export const responses = {
  whole: ({ thought, text, call }) => ({
    id: call ? "resp_1" : "resp_2",
    object: "response",
    created_at: 1,
    model: "m",
    status: "completed",
    output: present(
      thought && {
        type: "reasoning",
        id: "rs_1",
        summary: [{ type: "summary_text", text: thought }],
      },
      {
        type: "message",
        id: call ? "msg_1" : "msg_2",
        role: "assistant",
        status: "completed",
        content: [{ type: "output_text", text, annotations: [] }],
      },
      call && {
        type: "function_call",
        id: "fc_1",
        call_id: "call_1",
        status: "completed",
        name: call.name,
        arguments: json(call),
      },
    ),
    usage: {
      input_tokens: 11,
      output_tokens: 7,
      total_tokens: 18,
      input_tokens_details: { cached_tokens: 0 },
      output_tokens_details: { reasoning_tokens: 0 },
    },
  }),
  events(turn) {
    const response = responses.whole(turn);
    const ofItem = (item, output_index) => {
      const at = { item_id: item.id, output_index };
      const added = (start) => ({ type: "response.output_item.added", output_index, item: start });
      const inside = {
        reasoning: () => [added({ ...item, summary: [] })],
        function_call: () => [
          added({ ...item, arguments: "" }),
          ...pieces(item.arguments).map((delta) => ({
            type: "response.function_call_arguments.delta",
            ...at,
            delta,
          })),
        ],
        message: () => [
          added({ ...item, content: [] }),
          {
            type: "response.content_part.added",
            ...at,
            content_index: 0,
            part: { ...item.content[0], text: "" },
          },
          ...pieces(turn.text).map((delta) => ({
            type: "response.output_text.delta",
            ...at,
            content_index: 0,
            delta,
          })),
        ],
      };
      return [...inside[item.type](), { type: "response.output_item.done", output_index, item }];
    };
    return [
      { type: "response.created", response: { ...response, status: "in_progress", output: [] } },
      ...response.output.flatMap(ofItem),
      { type: "response.completed", response },
    ].map((event, sequence_number) => ({ ...event, sequence_number }));
  },
};

export const anthropic = {
  whole: ({ thought, text, call }) => ({
    id: call ? "msg_1" : "msg_2",
    type: "message",
    role: "assistant",
    model: "m",
    content: present(
      thought && { type: "thinking", thinking: thought, signature: "c2ln" },
      { type: "text", text, citations: null },
      call && { type: "tool_use", id: "toolu_1", name: call.name, input: call.args },
    ),
    stop_reason: call ? "tool_use" : "end_turn",
    stop_sequence: null,
    usage: { input_tokens: 11, output_tokens: 7 },
  }),
  events(turn) {
    const { content, stop_reason, ...message } = anthropic.whole(turn);
    const ofBlock = (block, index) => {
      const [empty, type, field, text] = {
        thinking: [{ thinking: "" }, "thinking_delta", "thinking", block.thinking],
        text: [{ text: "" }, "text_delta", "text", block.text],
        tool_use: [{ input: {} }, "input_json_delta", "partial_json", JSON.stringify(block.input)],
      }[block.type];
      return [
        { type: "content_block_start", index, content_block: { ...block, ...empty } },
        ...pieces(text).map((piece) => ({
          type: "content_block_delta",
          index,
          delta: { type, [field]: piece },
        })),
        { type: "content_block_stop", index },
      ];
    };
    return [
      { type: "message_start", message: { ...message, content: [], stop_reason: null } },
      ...content.flatMap(ofBlock),
      { type: "message_delta", delta: { stop_reason }, usage: { output_tokens: 7 } },
      { type: "message_stop" },
    ];
  },
};

const candidate = (parts, finishReason) => ({
  candidates: [{ content: { role: "model", parts }, finishReason, index: 0 }],
  usageMetadata: { promptTokenCount: 11, candidatesTokenCount: 7, totalTokenCount: 18 },
  modelVersion: "m",
});
const geminiParts = ({ thought, text, call }, cut) =>
  present(
    thought && { text: thought, thought: true },
    ...cut(text).map((piece) => ({ text: piece })),
    call && { functionCall: call, thoughtSignature: "c2ln" },
  );

export const gemini = {
  whole: (turn) => candidate(geminiParts(turn, present), "STOP"),
  events: (turn) =>
    geminiParts(turn, pieces).map((part, at, all) =>
      candidate([part], at === all.length - 1 ? "STOP" : undefined),
    ),
};

const converseTail = {
  usage: { inputTokens: 11, outputTokens: 7, totalTokens: 18 },
  metrics: { latencyMs: 1 },
};

export const bedrock = {
  whole: ({ thought, text, call }) => ({
    output: {
      message: {
        role: "assistant",
        content: present(
          thought && { reasoningContent: { reasoningText: { text: thought } } },
          { text },
          call && { toolUse: { toolUseId: "t1", name: call.name, input: call.args } },
        ),
      },
    },
    stopReason: call ? "tool_use" : "end_turn",
    ...converseTail,
  }),
  events({ thought, text, call }) {
    const delta = (contentBlockIndex, delta) => ({
      contentBlockDelta: { contentBlockIndex, delta },
    });
    const start = { toolUse: { toolUseId: "t1", name: call?.name } };
    return present(
      { messageStart: { role: "assistant" } },
      thought && delta(0, { reasoningContent: { text: thought } }),
      ...pieces(text).map((piece) => delta(1, { text: piece })),
      { contentBlockStop: { contentBlockIndex: 1 } },
      call && { contentBlockStart: { contentBlockIndex: 2, start } },
      ...pieces(call && json(call)).map((input) => delta(2, { toolUse: { input } })),
      { messageStop: { stopReason: call ? "tool_use" : "end_turn" } },
      { metadata: converseTail },
    );
  },
};

const ollamaHead = { model: "m", created_at: "2027-01-01T00:00:00Z" };
const ollamaEnd = { done: true, done_reason: "stop", prompt_eval_count: 11, eval_count: 7 };
const ollamaMessage = (fields) => ({ message: { role: "assistant", content: "", ...fields } });
const ollamaCalls = (call) =>
  call && { tool_calls: [{ function: { name: call.name, arguments: call.args } }] };

export const ollama = {
  whole: ({ thought, text, call }) => ({
    ...ollamaHead,
    ...ollamaMessage({ content: text, thinking: thought, ...ollamaCalls(call) }),
    ...ollamaEnd,
  }),
  events: ({ thought, text, call }) => [
    ...present(
      thought && { thinking: thought },
      ...pieces(text).map((content) => ({ content })),
      ollamaCalls(call),
    ).map((fields) => ({ ...ollamaHead, ...ollamaMessage(fields), done: false })),
    { ...ollamaHead, ...ollamaMessage(), ...ollamaEnd },
  ],
};

export const ollamaGenerate = {
  whole: ({ thought, text }) => ({
    ...ollamaHead,
    response: text,
    thinking: thought,
    ...ollamaEnd,
  }),
  events: ({ text }) => [
    ...pieces(text).map((response) => ({ ...ollamaHead, response, done: false })),
    { ...ollamaHead, response: "", ...ollamaEnd },
  ],
};
