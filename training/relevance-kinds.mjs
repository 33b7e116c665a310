// Fits the classifier of relevance/substance.rs to the model-labelled lines in relevance/.
import { embed } from "./cached-judge.mjs";
import { asTyped, fitClassifier, readLines, readRows } from "./fitting.mjs";

const KINDS = ["fact", "title", "notice"];
const LAYERS = 6;

const examples = KINDS.map((kind) => readLines(`relevance/${kind}.txt`));
// These all state something, whether or not it answers their question.
const passages = readRows("relevance/en.jsonl").flatMap((row) => [...row.relevant, ...row.other]);
examples[0].push(...passages.flatMap((passage) => passage.split(/(?<=\.) (?=[A-Z])/)));
const texts = examples.flat().map(asTyped);
const labels = examples.flatMap((some, kind) => some.map(() => kind));
fitClassifier("relevance/kinds.bin", await embed("entailment", LAYERS, texts), labels, 1 / 20);
