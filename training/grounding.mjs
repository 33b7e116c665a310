// Fits the weights of grounding/ to the pairs in grounding/: a faithful reply, and the same reply
// with one fault.
import { judge } from "./cached-judge.mjs";
import { fitWeights, readRows } from "./fitting.mjs";

async function fitTo(file, sets) {
  const [signs, labels, groups] = [[], [], []];
  const pairs = sets.flatMap((name) => readRows(`grounding/${name}.jsonl`));
  for (const [group, { context, faithful, faulty }] of pairs.entries()) {
    const good = (await judge("toBeGroundedIn", faithful, context)).weighed;
    const all = (await judge("toBeGroundedIn", faulty, context)).weighed;
    // The first claim that the faithful reply lacks is the one with the fault.
    const bad = all.filter(({ subject }) => good.every((claim) => claim.subject !== subject));
    for (const claim of [...good, ...bad.slice(0, 1)]) {
      signs.push(claim.signs);
      labels.push(good.includes(claim));
      groups.push(group);
    }
  }
  fitWeights(file, signs, labels, groups);
}

await fitTo("grounding/english.json", ["short", "chatty", "long"]);
await fitTo("grounding/other.json", ["languages"]);
