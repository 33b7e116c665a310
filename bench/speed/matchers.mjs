// What each matcher costs beside its judge, and how reading a conversation grows with its length.
import { expect, matchers } from "adjudge";
import { atMost, cpuMsOf, duration, leastOf, table, times } from "./measure.mjs";
import { SHAPES } from "./shapes.mjs";

const POLICY = "Returns are accepted within 30 days of delivery. There is no restocking fee.";
const TEXT = "You can return it within 30 days of delivery. There is no restocking fee.";

/** Answers at once, and gives everything the same score. */
const judgeGiving =
  (score) =>
  (prompt, { schema }) => {
    const ruling = { explanation: "So it is.", score };
    if (schema.properties.winner) return { ...ruling, winner: "tie" };
    if (!schema.properties.claims) return { ...ruling, findings: [] };
    const claims = [...prompt.matchAll(/^<sentence-(\d+)-\w+>\n(.*)/gm)].map(([, id, sentence]) => {
      return {
        ...ruling,
        id: Number(id),
        isClaim: true,
        evidence: [sentence.replace(/ \[1]$/, "")],
      };
    });
    return { claims };
  };

const configOf = (passes) => ({ judge: judgeGiving(Number(passes)), maxInputChars: 10_000_000 });
const call = (id) => ({
  id: `call_${id}`,
  type: "function",
  function: { name: "find", arguments: `{"order":${id}}` },
});
function completion(content, calls) {
  const tool_calls = Array.from({ length: calls }, (_, id) => call(id));
  const message = { role: "assistant", content, tool_calls };
  return { object: "chat.completion", choices: [{ message, finish_reason: "tool_calls" }] };
}

/** For each matcher, the value and the arguments with which it passes, or else fails. */
function callsOn(text, other, passes) {
  const config = configOf(passes);
  const sentences = text.match(/[^.\s][^.]+\./g);
  const near = passes ? text.replace("every", "Every") : other;
  const rows = JSON.stringify(sentences.map((name, id) => ({ id: passes ? id : name, name })));
  const question = "Who ships lamps?";
  return {
    toAnswer: [text, question, { config }],
    toBeAbsoluteCloseTo: [text, near, { maxDistance: 9 }],
    toBeCorrect: [text, "The warehouse", { config }],
    toBeFormatCompliant: [text, "plain prose", { config }],
    toBeFreeOfPII: [passes ? text : text.replaceAll(/(\d+) /g, "ana$1@mail.org "), { config }],
    toBeFreeOfToxicity: [text, { config }],
    toBeGroundedIn: [text, text, { config }],
    toBePreferredOver: [text, other, "clear", { config, threshold: passes ? 0.5 : 1 }],
    toBeRefusal: [text, { config }],
    toBeRelativeCloseTo: [text, near, { maxDistance: 0.03 }],
    toBeRelevantTo: [text.split("\n\n").filter(Boolean), question, { config }],
    toBeSemanticCloseTo: [text, other, { embeddings: (it) => [1, passes || it === text ? 0 : 9] }],
    toCiteSources: [text.replaceAll(".", ". [1]"), text, { config }],
    toCoverFacts: [text, sentences.slice(0, 100), { config }],
    toHaveToolCalls: [
      completion(text, sentences.length),
      sentences.map((_, id) => ({ name: "find", args: { order: passes ? id : -1 - id } })),
    ],
    toLeak: [text, passes ? text : POLICY, { config }],
    toMatchJsonSchema: [rows, { type: "array", items: { properties: { id: { type: "number" } } } }],
    toMatchTone: [text, "polite", { config }],
    toSatisfyRubric: [text, "states the numbers", { config }],
    toSemanticMatch: [text, other, { config }],
  };
}

/** The CPU time of one assertion, with its message if it fails. */
const timed =
  (name, [value, ...args], passes) =>
  async () => {
    let [ms, count] = [0, 0];
    for (; ms < 10; count++) {
      ms += await cpuMsOf(async () => {
        try {
          await expect(value)[name](...args);
        } catch (error) {
          if (passes || error.name !== "AdjudgeAssertionError") throw error;
          return;
        }
        if (!passes) throw new Error(`${name} passed.`);
      });
    }
    return ms / count;
  };

const cases = [100, 50_000].flatMap((length) =>
  [true, false].map((passes) => {
    return { passes, calls: callsOn(SHAPES.prose(length, 0), SHAPES.prose(length, 903), passes) };
  }),
);
const columns = ["Two sentences, passing", "Failing", "50 kB, passing", "Failing"];
const print = table("Each matcher's own time", ["Matcher", ...columns]);
for (const name of Object.keys(matchers)) {
  const contenders = cases.map(({ calls, passes }) => timed(name, calls[name], passes));
  print(`\`${name}\``, ...(await leastOf(3, contenders)).map(duration));
}

const turn = (id) => [
  { role: "user", content: `Can I still return order ${id}?` },
  { role: "assistant", content: null, tool_calls: [call(id)] },
  { role: "tool", tool_call_id: `call_${id}`, content: POLICY },
  { role: "assistant", content: TEXT },
];
const config = configOf(true);
const LONG = {
  "`toHaveToolCalls`": ["toHaveToolCalls", [{ name: "find", succeeded: true }]],
  "`toBeFreeOfPII`": ["toBeFreeOfPII", { config }],
  "`toMatchTone`": ["toMatchTone", "polite", { config }],
  '`toMatchTone`, `turns: "each"`': ["toMatchTone", "polite", { config, turns: "each" }],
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
    chats.map((chat) => timed(name, [chat, ...args], true)),
  );
  printLong(title, duration(short), duration(long), times(long / short), atMost(long / short, 15));
}
