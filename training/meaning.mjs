// Fits the weights of meaning/mod.rs to the pairs of texts in meaning/.
import { judge } from "./cached-judge.mjs";
import { fitWeights, readRows } from "./fitting.mjs";

/** The score of a difference that an exact check has found. */
const PROVEN = "0.041";

async function fitPairs(file, isMultilingual, rows) {
  const [signs, labels, groups] = [[], [], []];
  const references = rows.map(({ reference }) => reference);
  for (const { output, reference, label } of rows) {
    const { verdict, weighed } = await judge("toSemanticMatch", output, reference);
    // The weights have no say where an exact check decides, or where the other model reads.
    const isProven = verdict.findings.some(({ score }) => score.toFixed(3) === PROVEN);
    if (weighed.length === 0 || isProven || verdict.judge.includes("mDeBERTa") !== isMultilingual)
      continue;
    // The verdict is that of the claim that the model doubts most.
    signs.push(weighed.reduce((a, b) => (b.signs[0] < a.signs[0] ? b : a)).signs);
    labels.push(label);
    groups.push(references.indexOf(reference));
  }
  fitWeights(file, signs, labels, groups);
}

await fitPairs("meaning/english.json", false, readRows("meaning/en.jsonl"));
await fitPairs("meaning/other.json", true, readRows("meaning/languages.jsonl"));
