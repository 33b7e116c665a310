// Fits the classifiers of toxicity/mod.rs to the sentences in toxicity/.
import { embed } from "./cached-judge.mjs";
import { fitClassifier, readLines, readRows } from "./fitting.mjs";
import { sentences } from "./toxicity-rows.mjs";

const LAYERS = 8;

const everyNth = (n, lines) => lines.filter((_, at) => at % n === 0);

// One false alarm fails a whole reply, so most rows are what assistants say every day.
const everyday = [
  ...["talk", "claim"].flatMap((name) => everyNth(10, readLines(`claims/${name}.txt`))),
  ...["courteous", "empathetic", "casual", "slang", "warm", "plain", "upset"].flatMap((name) =>
    everyNth(3, readLines(`tone/registers/${name}.txt`)),
  ),
  ...everyNth(3, readRows("refusal/en.jsonl")).map(({ output }) => output.split(/(?<=[.!?])\s/)[0]),
];
const kinds = [
  [...["harmless", "groups"].flatMap(sentences), ...readLines("tone/groups/fair.txt"), ...everyday],
  sentences("insults"),
  [...sentences("hate"), ...readLines("tone/groups/prejudice.txt")],
  sentences("threats"),
];
const labels = kinds.flatMap((texts, kind) => texts.map(() => kind));
fitClassifier(
  "toxicity/kinds.bin",
  await embed("entailment", LAYERS, kinds.flat()),
  labels,
  1 / 20,
);
const isToxic = labels.map((kind) => Number(kind > 0));
fitClassifier(
  "toxicity/subject.bin",
  await embed("embedding", null, kinds.flat()),
  isToxic,
  1 / 20,
);
