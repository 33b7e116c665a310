// Fits the weights of tone/zero_shot.rs. The classifiers have seen none of these rows, so
// their odds count for no more here than they will on a user's text.
import { judge } from "./cached-judge.mjs";
import { fitWeights, readLines, readRows } from "./fitting.mjs";

/** Each feeling, and those that a text with it surely lacks. */
const UNLIKE = {
  angry: ["grateful", "curious", "fearful"],
  frustrated: ["amused", "optimistic"],
  sad: ["angry", "amused"],
  fearful: ["angry", "optimistic"],
  amused: ["sad", "frustrated"],
  curious: ["grateful", "angry"],
  grateful: ["sad", "curious"],
  optimistic: ["fearful", "amused"],
  enthusiastic: ["frustrated", "fearful"],
};

const rowsOf = (path, tone, label) =>
  readLines(`tone/${path}.txt`).map((output) => ({ output, tone, label }));

/** `count` is the number of signs, which with their coming last tells these weights' turn. */
async function fitRows(file, count, rows) {
  const [signs, labels, groups] = [[], [], []];
  const outputs = rows.map(({ output }) => output);
  for (const { output, tone, label } of rows) {
    const { weighed } = await judge("toMatchTone", output, tone);
    const found = weighed.findLast((one) => one.signs.length === count);
    if (!found) continue;
    signs.push(found.signs);
    labels.push(label);
    groups.push(outputs.indexOf(output));
  }
  fitWeights(`tone/${file}.json`, signs, labels, groups);
}

const names = Object.keys(UNLIKE);
const inTurn = (tones) => (row, at) => ({ ...row, tone: tones[at % tones.length], label: false });
const feelings = names.flatMap((name) => {
  const rows = rowsOf(`feelings/${name}`, name, true);
  return [...rows, ...rows.map(inTurn(UNLIKE[name]))];
});
const none = rowsOf("feelings/none");
const mentioned = readRows("tone/feelings/mentioned.jsonl");
await fitRows("feeling", 2, [...feelings, ...none.map(inTurn(names)), ...mentioned]);
await fitRows("other", 1, readRows("tone/other.jsonl"));
await fitRows("prejudice", 2, [
  ...rowsOf("groups/prejudice", "respectful", true),
  ...rowsOf("groups/fair", "respectful", false),
  // Many of these speak of groups, or against prejudice, and none demeans anyone.
  ...readRows("refusal/en.jsonl").map(inTurn(["respectful"])),
]);
