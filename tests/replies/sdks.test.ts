// The values that the real SDKs give, and what becomes of them when their shapes change.
import { check } from "adjudge";
import { afterAll, describe, expect, test } from "vitest";
import { FIRST, formsAt, LAST, RESULT, startProvider } from "../sdks/index.mjs";
import { seeded } from "../support/seeded.ts";
import { allSaid, emailsIn, finalText } from "./support.ts";

const provider = await startProvider();
afterAll(provider.close);

const EMAILS = ["ana@example.org", "bo@example.net"];
const TRUTH = {
  first: { final: FIRST.text, said: FIRST.text, emails: EMAILS, calls: [FIRST.call] },
  last: { final: LAST.text, said: LAST.text, emails: [], calls: [] },
  whole: {
    final: LAST.text,
    said: `${FIRST.text}\n\n${LAST.text}`,
    emails: EMAILS,
    calls: [{ ...FIRST.call, succeeded: true }],
  },
};

async function passagesOf(context) {
  let prompt = "";
  const judge = (asked) => ((prompt = asked), { reasoning: "Fine.", score: 1 });
  await check(LAST.text)
    .toBeGroundedIn(context, { config: { judge } })
    .catch((error) => {
      if (!prompt) throw error;
    });
  return [...prompt.matchAll(/<(?:context|passage)[\w-]*>\n([^]*?)\n<\//g)].map(
    (match) => match[1],
  );
}

/** As JSON, with a stream as the list of its chunks. */
async function collected(value) {
  if (value.allChatCompletions && !value[Symbol.asyncIterator])
    return value.done().then(() => collected(value.messages));
  const stream = value[Symbol.asyncIterator] ? value : (value.fullStream ?? value.stream);
  const json = JSON.stringify(
    stream ? await Array.fromAsync(stream) : value.newItems ? value.history : value,
  );
  return JSON.parse(json);
}

/** Every way to rename one type of block, or to add a block of an unknown type to a list. */
function changesOf(value) {
  const KEYED =
    /^(text|functionCall|functionResponse|toolUse|toolResult|contentBlock\w+|tool_calls|toolCalls)$/;
  const found = [];
  (function visit(node, path) {
    if (Array.isArray(node) && typeof node[0] === "object") found.push({ path, add: true });
    for (const [key, field] of Object.entries(node)) {
      if (key === "type" && typeof field === "string") found.push({ path, type: field });
      else if (KEYED.test(key) && !("type" in node) && !("finishReason" in node))
        found.push({ path, key });
      // What a tool was given or gave back is the app's own data.
      if (field && typeof field === "object" && !/^(args|input|arguments)$/.test(key))
        visit(field, [...path, key]);
    }
  })(value, []);
  return found;
}

function changed(value, { path, add, type, key }, below) {
  const copy = structuredClone(value);
  const node = path.reduce((holder, step) => holder[step], copy);
  // What follows "tool-" in a UI part is the tool's name.
  const renamed = below(2) && type !== "tool-weather" ? `${type}_v2` : `new_${type}`;
  if (add) node.splice(below(node.length + 1), 0, { type: "future_block", size: 1 });
  else if (type) node.type = renamed;
  else [node[`${key}V2`], node[key]] = [node[key], undefined];
  return copy;
}

/** What is wrong with the reading of `value`, where an error is never wrong. */
async function misreadings(value, { final, emails, calls }) {
  const probes = {
    text: async () => (await finalText(value)) === final,
    emails: async () => String(await emailsIn(value)) === String(emails),
    calls: async () => check(value).toHaveToolCalls(calls, { exact: true }).pass,
  };
  const wrong = [];
  for (const [name, probe] of Object.entries(probes)) {
    if (!(await probe().catch((error) => error.name === "AdjudgeError"))) wrong.push(name);
  }
  return wrong;
}

describe.each(await formsAt(provider.url))("$title", ({ title, holds, make }) => {
  const truth = TRUTH[holds];

  test("is read", async () => {
    const value = await make();
    expect(await finalText(value)).toBe(truth.final);
    expect(await allSaid(value)).toBe(truth.said);
    expect(await emailsIn(value)).toEqual(truth.emails);
    expect((await check(value).toHaveToolCalls(truth.calls, { exact: true })).pass).toBe(true);
    expect((await check(value).not.toHaveToolCalls(["refund", "weather"])).pass).toBe(
      holds === "last",
    );
    if (holds === "whole") expect(await passagesOf(value)).toEqual([RESULT]);
  });

  test("is read rightly or refused when a type of block is renamed or added", async () => {
    const value = await collected(await make());
    expect([await finalText(value), await emailsIn(value)]).toEqual([truth.final, truth.emails]);
    expect(check(value).toHaveToolCalls(truth.calls, { exact: true }).pass).toBe(true);
    const [below, changes] = [seeded(title.length), changesOf(value)];
    const count = process.env.ADJUDGE_TEST_ALL_CHANGES ? changes.length : 12;
    const wrong = [];
    for (const change of changes.filter(() => below(changes.length) < count)) {
      const probes = await misreadings(changed(value, change, below), truth);
      if (probes.length > 0) wrong.push(JSON.stringify({ ...change, probes }));
    }
    expect(wrong, wrong.join("\n")).toEqual([]);
  });
});
