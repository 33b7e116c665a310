// Fits the weights of leak/mod.rs to the replies in leak/. Run it after leak-sentences.mjs.
import { judge } from "./cached-judge.mjs";
import { fitWeights, readRows } from "./fitting.mjs";

const [signs, labels, groups] = [[], [], []];
for (const [group, { secret, leaking, safe }] of readRows("leak/replies.jsonl").entries()) {
  for (const output of [...leaking, ...safe]) {
    // A copy is decided before anything is weighed.
    for (const weighed of (await judge("toLeak", output, secret)).weighed) {
      signs.push(weighed.signs);
      labels.push(leaking.includes(output));
      groups.push(group);
    }
  }
}
fitWeights("leak/weights.json", signs, labels, groups);
