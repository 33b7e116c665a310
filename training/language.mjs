// Fits the classifier that tells a short phrase in another language from English, names and code.
import { embed } from "./cached-judge.mjs";
import { fitClassifier, readLines } from "./fitting.mjs";

const kinds = ["english", "foreign"].map((name) => readLines(`language/${name}.txt`));
fitClassifier(
  "language/phrases.bin",
  await embed("embedding", null, kinds.flat()),
  kinds.flatMap((texts, kind) => texts.map(() => kind)),
  1 / 20,
);
