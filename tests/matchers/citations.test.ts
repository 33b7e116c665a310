// toCiteSources with a hosted judge, which here finds support in a passage that has the sentence.
import { check, expect as assert } from "adjudge";
import { expect, test } from "vitest";
import { down, judge, says } from "../support/judge-server.ts";

const [A, B, C] = ["Returns are free", "Shipping takes a week", "Gift cards never expire"];
const TEXTS = [A, B, C].map((text) => `${text}.`);
const withIds = (...ids) => TEXTS.map((text, at) => ({ id: ids[at], text }));
const NAMED = withIds("returns", "shipping-faq", "kb_7");
const DOCUMENTS = TEXTS.map((pageContent, at) => ({
  pageContent,
  metadata: { source: `https://example.com/${"abc"[at]}.md`, title: `Guide ${"ABC"[at]}` },
}));

function literally({ prompt }) {
  const tagged = (name) =>
    [...prompt.matchAll(new RegExp(`<${name}-\\d+-\\w+>\\n([^]*?)\\n</`, "g"))].map((it) => it[1]);
  const claims = tagged("sentence").map((sentence, at) => {
    const evidence = sentence.replace(/\.$/, "").split(", and ");
    const holds = evidence.every((part) => tagged("passage").includes(`${part}.`));
    return { id: at + 1, evidence, isClaim: !/[!:]$/.test(sentence), score: Number(holds) };
  });
  return says({ claims });
}

async function faults(output, passages) {
  const verdict = await check(output).toCiteSources(passages, (await judge(literally)).options());
  expect(verdict.noClaims).toBeUndefined();
  return verdict.findings.map(({ kind, reason }) => (kind === "citation" ? reason : kind));
}

const chat = (result) => [
  { role: "user", content: "Tell me." },
  { role: "assistant", content: [{ type: "tool_use", id: "1", name: "search", input: {} }] },
  { role: "user", content: [{ type: "tool_result", tool_use_id: "1", content: result }] },
];

// Each style is given the right passage, and then the wrong one.
test.each([
  ...[
    "$ [@].",
    "$.[@]",
    "$. [@]",
    "$ [[@]].",
    "$[^@].",
    "$ [#@].",
    "$ (@).",
    "$ [Source @].",
    "$ (source: @).",
    "$ (see passage @).",
    "$ [doc_@].",
    "$ [S@].",
    "$ [@, p. 12].",
    "$【@†source】.",
    "$<sup>@</sup>.",
    "$ [@](https://example.com).",
    "[@] $.",
    "According to [@], $.",
    "Passage @ says that $.",
    "$, according to source @.",
    "$. Source: [@]",
    "$.\n\nSources: @",
    "- $ [@]",
    "Note this [@]:\n\n- $",
    "$ [@].\n\nSources:\n[@] Delivery guide",
  ].map((style) => [style, TEXTS, "2", "3"]),
  ["$@.", TEXTS, "²", "³"],
  ["$ [@].", withIds(0, 1, 2), "1", "2"],
  ["$ [@].", withIds(300, 400, 500), "400", "500"],
  ["$ [@].", TEXTS.map((text, at) => ({ id: `doc-${at + 1}`, text })), "Doc 2", "3"],
  ["$ [@].", chat(JSON.stringify({ results: NAMED })), "shipping-faq", "kb_7"],
  ...["$ [@].", "$ (@).", "$ [source: @].", "According to @, $.", "$[^a].\n\n[^a]: @"].map(
    (style) => [style, NAMED, "shipping-faq", "returns"],
  ),
  ["$ [@].", DOCUMENTS, "Guide B", "Guide C"],
  ["$ [@].", DOCUMENTS, "b.md", "c.md"],
  ["$ ([guide](https://example.com/@)).", DOCUMENTS, "b.md", "c.md"],
  ["$ [1].\n\n**Sources**\n\n1. https://example.com/@", DOCUMENTS, "b.md", "c.md"],
])("reads %j", async (style, passages, right, wrong) => {
  const written = (label) => style.replaceAll("@", label).replace("$", B);
  expect(await faults(written(right), passages)).toEqual([]);
  expect(await faults(written(wrong), passages)).toEqual(["claim"]);
});

test.each([
  [`${A}, and ${B} [1-2].`, []],
  [`${A}, and ${B} [1], [2].`, []],
  [`${A}. ${B} [1, 2]. Enjoy!`, []],
  [`Hello! ${A} [1].\n\n${B} [2].\n\nSources: [1], [2]`, []],
  [`${A}, and ${B} [1].`, ["claim"]],
  [`${A}.\n${B} [1][2].`, ["uncited", expect.stringContaining("supports nothing")]],
  [`${A}. According to [2], ${B}.`, ["uncited"]],
  [`${A} [1]. ${B}.`, ["uncited"]],
  [`${A} \`[1]\`.`, ["uncited"]],
  [`${A}.${"²".repeat(300)}`, [expect.stringContaining("No passage")]],
  [`${A} [1, 3].`, ['"3" points at a passage that supports nothing here.']],
  [`${A} [1].\n\nSources:\n[9] Old guide`, ["There is no passage 9: the last is 3."]],
])("%j has the faults %j", async (output, expected) => {
  expect(await faults(output, TEXTS)).toEqual(expected);
});

test.each([
  ["[0]", TEXTS, "counted from 1"],
  ["[faq.md]", TEXTS, "pass passages as { id, text }"],
  ["[1]", withIds("doc_0", "doc_1", "doc_2"), "Cite the whole id"],
  ["[1]", withIds(7, 8, 9), "No passage has the id"],
  ["[a1]", withIds("a1", "a1", "b"), "2 passages have the id"],
  ["[warranty]", NAMED, "No passage has the id"],
  ["[doc_1]", withIds("doc_4", "doc_5", "doc_6"), "No passage has the id"],
  ["[1](https://example.com/made-up)", DOCUMENTS, "No passage has the id"],
])("the mark %s fails, even in an outage", async (mark, passages, reason) => {
  const options = (await judge(down)).options();
  const { outcome, findings } = await check(`${A} ${mark}.`).toCiteSources(passages, options);
  expect([outcome, findings]).toMatchObject(["fail", [{ quote: mark, kind: "citation" }]]);
  expect(findings[0].reason).toContain(reason);
});

test("the judge sees only the passages that a sentence cites", async () => {
  const server = await judge(literally);
  await assert(`${B} [2].`).toCiteSources(TEXTS, server.options());
  expect(server.requests.map(({ prompt }) => TEXTS.filter((it) => prompt.includes(it)))).toEqual([
    [TEXTS[1]],
  ]);
});

test("sentences that cite one passage share requests, and each keeps its own verdict", async () => {
  const server = await judge(literally);
  const sentences = Array(15)
    .fill([`${A} [1].`, `${B} [2].`])
    .flat()
    .with(22, `${C} [1].`);
  const { parts, findings } = await check(sentences.join(" ")).toCiteSources(
    TEXTS,
    server.options(),
  );
  expect(parts).toHaveLength(30);
  expect(findings).toMatchObject([{ start: sentences.join(" ").indexOf(C), kind: "claim" }]);
  const shown = server.requests.map(({ prompt }) => prompt.match(/<passage-/g).length);
  expect(shown).toEqual([1, 1, 1, 1]);
});

test("each turn can be held to the passages", async () => {
  const options = (await judge(literally)).options();
  const turns = [`${A} [2].`, `${B} [2].`].flatMap((content) => [
    { role: "user", content: "And?" },
    { role: "assistant", content },
  ]);
  await assert(turns).toCiteSources(TEXTS, options);
  const { findings } = await check(turns).toCiteSources(TEXTS, { ...options, turns: "each" });
  expect(findings).toMatchObject([{ turn: 1, quote: `${A} [2].` }]);
});

test("no passages are an error, and marks alone fail either way", async () => {
  for (const none of [[], [" "], [{ body: A }], undefined, 7]) {
    await expect(check(`${A} [1].`).not.toCiteSources(none)).rejects.toMatchObject({
      code: "invalid_argument",
    });
  }
  await expect(assert("[1]").not.toCiteSources(TEXTS)).rejects.toThrow("and nothing else");
  await expect(assert(" ").not.toCiteSources(TEXTS)).rejects.toThrow("blank");
});

const SNIPPETS = TEXTS.map((snippet, at) => ({ title: `Guide ${at}`, snippet }));

test.each([
  [SNIPPETS],
  [TEXTS.map((chunk, at) => ({ id: `k${at}`, chunk }))],
  [{ query: "q", results: SNIPPETS, images: [] }],
  [{ hits: { total: 3, hits: TEXTS.map((body) => ({ _source: { body } })) } }],
  [{ ids: [["a", "b", "c"]], documents: [TEXTS], distances: [[0.1, 0.2, 0.3]] }],
])("a tool's list is a passage for each item, and its JSON is an error (%#)", async (found) => {
  const json = JSON.stringify(found);
  const options = (await judge(() => says({ explanation: "", score: 1 }))).options();
  const { parts } = await check(chat(json)).toBeRelevantTo("When?", options);
  expect(parts.map(({ quote }) => TEXTS.filter((text) => quote.includes(text)))).toEqual(
    TEXTS.map((text) => [text]),
  );
  for (const given of [json, [json], found]) {
    await expect(check(given).toBeRelevantTo("When?")).rejects.toThrow("for each passage");
    await expect(check(`${A} [1].`).toCiteSources(given)).rejects.toThrow("for each passage");
  }
});

test("a record with a list stays whole, and two lists of documents are an error", async () => {
  const options = (await judge(() => says({ explanation: "", score: 1 }))).options();
  const read = (found) => check(chat(JSON.stringify(found))).toBeRelevantTo("When?", options);
  const order = { status: "shipped", items: [{ sku: "a" }, { sku: "b" }] };
  expect((await read(order)).parts).toHaveLength(1);
  await expect(read({ web: SNIPPETS, news: SNIPPETS })).rejects.toThrow("several lists");
});
