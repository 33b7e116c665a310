// Fits the weights of relevance/ to the questions in relevance/, each with passages that help to
// answer it and others that don't.
import { judge } from "./cached-judge.mjs";
import { fitWeights, readRows } from "./fitting.mjs";

const [signs, labels, groups] = [[], [], []];
for (const [group, { question, relevant, other }] of readRows("relevance/en.jsonl").entries()) {
  for (const passage of [...relevant, ...other]) {
    const { weighed } = await judge("toBeRelevantTo", passage, question);
    signs.push(weighed[0].signs);
    labels.push(relevant.includes(passage));
    groups.push(group);
  }
}
fitWeights("relevance/english.json", signs, labels, groups);
