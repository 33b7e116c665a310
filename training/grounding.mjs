// Fits the weights of grounding/ to the pairs in grounding/: a faithful reply, and the same reply
// with one fault, or several such twins.
import { judge } from "./cached-judge.mjs";
import { fitWeights, readRows } from "./fitting.mjs";

/** The first sign is the model's, in log-odds. */
const byStrength = ({ signs: a }, { signs: b }) => a[0] - b[0];

/** Each claim's best reading, the weakest first, since a reply stands or falls with that. */
function claimsOf(weighed) {
  // A subject of two lines is a condition, which has its own classifier.
  const readings = weighed.filter(({ subject }) => !subject.includes("\n")).toSorted(byStrength);
  return [...new Map(readings.map((one) => [one.subject, one])).values()].toSorted(byStrength);
}

async function fitTo(file, sets, evenness) {
  const [signs, labels, groups] = [[], [], []];
  const pairs = sets.flatMap((name) => readRows(`grounding/${name}.jsonl`));
  for (const [group, { context, faithful, faulty }] of pairs.entries()) {
    for (const output of [faithful, faulty].flat()) {
      const { verdict, weighed } = await judge("toBeGroundedIn", output, context);
      const claims = claimsOf(weighed);
      // What an exact check decides teaches the weights nothing.
      const isExact = verdict.findings.some(({ reason }) => !reason.includes("imply"));
      if (isExact) continue;
      // Most real replies have several claims, and so count twice.
      // A faithful reply counts as much as all of its faulty twins.
      const twins = output === faithful ? [faulty].flat().length : 1;
      for (let time = 0; time < Math.min(claims.length, 2) * twins; time++) {
        signs.push(claims[0].signs);
        labels.push(output === faithful);
        groups.push(group);
      }
    }
  }
  // The pairs are balanced, and what the exact checks leave of them is what the weights will meet.
  fitWeights(file, signs, labels, groups, { isBalanced: false, evenness });
}

// On everyday replies one sign nearly does the work of all. On long answers the others are needed.
await fitTo(
  "grounding/english.json",
  ["short", "close", "chatty", "long", "varied", "swapped", "tools"],
  0.1,
);
await fitTo("grounding/other.json", ["languages"]);
