// Fits the weights of correct/ to the references in correct/, each with right and wrong answers.
import { judge } from "./cached-judge.mjs";
import { fitWeights, readRows } from "./fitting.mjs";

const [signs, labels, groups] = [[], [], []];
for (const [group, row] of readRows("correct/en.jsonl").entries()) {
  const { question, reference, right, wrong } = row;
  for (const output of [...right, ...wrong]) {
    const { weighed } = await judge("toBeCorrect", output, reference, { question });
    // What an exact check or grounding decides teaches the weights nothing.
    const own = weighed.find(({ subject }) => subject === output);
    if (!own) continue;
    signs.push(own.signs);
    labels.push(right.includes(output));
    groups.push(group);
  }
}
fitWeights("correct/english.json", signs, labels, groups);
