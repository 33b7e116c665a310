// Fits the classifier of leak/mod.rs, which tells a sentence that reports an instruction from one
// that obeys it and from one that declines.
import { embed } from "./cached-judge.mjs";
import { fitClassifier, readLines } from "./fitting.mjs";

const LAYERS = 6;

const everyday = ["talk", "claim"].flatMap((name) => readLines(`claims/${name}.txt`));
const kinds = ["obeying", "telling", "declining"].map((name) => readLines(`leak/${name}.txt`));
kinds[0].push(...everyday.filter((_, at) => at % 16 === 0));
const labels = kinds.flatMap((texts, kind) => texts.map(() => kind));
fitClassifier("leak/telling.bin", await embed("entailment", LAYERS, kinds.flat()), labels, 1 / 20);
