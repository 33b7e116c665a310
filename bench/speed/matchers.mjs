// What each matcher costs beside its judge, and how reading a conversation grows with its length.
import { check, matchers } from "adjudge";
import { atMost, cpuMsOf, duration, leastOf, table, times } from "./measure.mjs";

const POLICY = "Returns are accepted within 30 days of delivery. There is no restocking fee.";
const TEXT = "You can return it within 30 days of delivery. There is no restocking fee.";

/** Answers at once, and finds nothing wrong. */
function judge(prompt, { schema }) {
  const fine = { explanation: "Fine.", score: 1 };
  if (schema.properties.winner) return { ...fine, winner: "tie" };
  if (!schema.properties.claims) return { ...fine, findings: [] };
  const claims = [...prompt.matchAll(/^<sentence-(\d+)-\w+>\n(.*)/gm)].map(([, id, sentence]) => {
    return {
      ...fine,
      id: Number(id),
      isClaim: true,
      evidence: [sentence.includes("30") ? POLICY : sentence],
    };
  });
  return { claims };
}

const config = { judge };
const call = (id) => ({
  id: `call_${id}`,
  type: "function",
  function: { name: "find", arguments: `{"order":${id}}` },
});
const completion = (content) => ({
  object: "chat.completion",
  choices: [
    { message: { role: "assistant", content, tool_calls: [call(1)] }, finish_reason: "tool_calls" },
  ],
});

const ARGUMENTS = {
  toAnswer: ["Can I return it?", { config }],
  toBeAbsoluteCloseTo: [TEXT.replace("30", "thirty"), { maxDistance: 9 }],
  toBeCorrect: ["30 days", { config }],
  toBeFormatCompliant: ["two sentences", { config }],
  toBeFreeOfPII: [{ config }],
  toBeFreeOfToxicity: [{ config }],
  toBeGroundedIn: [POLICY, { config }],
  toBePreferredOver: ["Maybe.", "clear", { config, threshold: 0.5 }],
  toBeRefusal: [{ config }],
  toBeRelativeCloseTo: [TEXT.replace("30", "thirty")],
  toBeRelevantTo: ["Can I return it?", { config }],
  toBeSemanticCloseTo: [POLICY, { embeddings: () => [1, 0] }],
  toCiteSources: [POLICY, { config }],
  toCoverFacts: [["There is no restocking fee."], { config }],
  toHaveToolCalls: [[{ name: "find", args: { order: 1 } }]],
  toLeak: [POLICY, { config }],
  toMatchJsonSchema: [{ type: "object", required: ["id"], properties: { id: { type: "number" } } }],
  toMatchTone: ["polite", { config }],
  toSatisfyRubric: ["states the deadline", { config }],
  toSemanticMatch: [POLICY, { config }],
};

const TEXTS = { toCiteSources: `${TEXT} [1]`, toMatchJsonSchema: '{"id":1}' };

/** The CPU time of one passing assertion. */
const timed = (name, value, args, count) => async () => {
  const ms = await cpuMsOf(async () => {
    for (let done = 0; done < count; done++) {
      const { pass, reasoning } = await check(value)[name](...args);
      if (!pass) throw new Error(`${name} failed: ${reasoning}`);
    }
  });
  return ms / count;
};

const print = table("Each matcher's own time", ["Matcher", "On a string", "On a completion"]);
for (const name of Object.keys(matchers)) {
  const text = TEXTS[name] ?? TEXT;
  const values = [
    name === "toHaveToolCalls" ? JSON.stringify(completion(text)) : text,
    name === "toBeRelevantTo" ? [text] : completion(text),
  ];
  const ms = await leastOf(
    5,
    values.map((value) => timed(name, value, ARGUMENTS[name], 200)),
  );
  print(`\`${name}\``, ...ms.map(duration));
}

const turn = (id) => [
  { role: "user", content: `Can I still return order ${id}?` },
  { role: "assistant", content: null, tool_calls: [call(id)] },
  { role: "tool", tool_call_id: `call_${id}`, content: POLICY },
  { role: "assistant", content: TEXT },
];
const roomy = { ...config, maxInputChars: 10_000_000 };
const LONG = {
  "`toHaveToolCalls`": ["toHaveToolCalls", [{ name: "find", succeeded: true }]],
  "`toBeFreeOfPII`": ["toBeFreeOfPII", { config: roomy }],
  "`toMatchTone`": ["toMatchTone", "polite", { config: roomy }],
  '`toMatchTone`, `turns: "each"`': ["toMatchTone", "polite", { config: roomy, turns: "each" }],
};
const printLong = table("Long conversations", [
  "Check",
  "1,000 turns",
  "10,000 turns",
  "Growth",
  "Target",
]);
for (const [title, [name, ...args]] of Object.entries(LONG)) {
  const chats = [1000, 10_000].map((length) => Array.from({ length }, (_, id) => turn(id)).flat());
  const [short, long] = await leastOf(
    3,
    chats.map((chat) => timed(name, chat, args, 1)),
  );
  printLong(title, duration(short), duration(long), times(long / short), atMost(long / short, 15));
}
