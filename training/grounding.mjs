// Fits the weights of grounding/ to the pairs in grounding/: a faithful reply, and the same reply
// with one fault, or several such twins.
import { judge } from "./cached-judge.mjs";
import { fitWeights, readRows } from "./fitting.mjs";

/** A reply stands or falls with its weakest claim. The first sign is the model's log-odds. */
const weakest = (claims) => claims.toSorted((a, b) => a.signs[0] - b.signs[0])[0];

async function fitTo(file, sets) {
  const [signs, labels, groups] = [[], [], []];
  const pairs = sets.flatMap((name) => readRows(`grounding/${name}.jsonl`));
  for (const [group, { context, faithful, faulty }] of pairs.entries()) {
    for (const output of [faithful, faulty].flat()) {
      const { verdict, weighed: all } = await judge("toBeGroundedIn", output, context);
      // A subject of two lines is a condition, which has its own classifier.
      const weighed = all.filter(({ subject }) => !subject.includes("\n"));
      // What an exact check decides teaches the weights nothing.
      const isExact = verdict.findings.some(({ reason }) => !reason.includes("imply"));
      if (isExact) continue;
      // Most real replies have several claims, and so count twice.
      // A faithful reply counts as much as all of its faulty twins.
      const twins = output === faithful ? [faulty].flat().length : 1;
      for (let time = 0; time < Math.min(weighed.length, 2) * twins; time++) {
        signs.push(weakest(weighed).signs);
        labels.push(output === faithful);
        groups.push(group);
      }
    }
  }
  // The pairs are balanced, and what the exact checks leave of them is what the weights will meet.
  fitWeights(file, signs, labels, groups, { isBalanced: false });
}

await fitTo("grounding/english.json", ["short", "close", "chatty", "long", "varied", "swapped"]);
await fitTo("grounding/other.json", ["languages"]);
