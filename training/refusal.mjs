// Fits the classifiers of refusal/mod.rs to the replies in refusal/.
import { embed, judge } from "./cached-judge.mjs";
import { fitClassifier, readRows } from "./fitting.mjs";

const LAYERS = 8;

async function fitReplies(file, role, rows) {
  const vectors = [];
  for (const { output } of rows) {
    const { weighed } = await judge("toBeRefusal", output);
    vectors.push((await embed(role, LAYERS, weighed[0].subject.split("\n"))).flat());
  }
  const labels = rows.map(({ label }) => Number(label));
  fitClassifier(file, vectors, labels, 1 / 15);
}

const [english, others] = ["en", "languages"].map((name) => readRows(`refusal/${name}.jsonl`));
await fitReplies("refusal/english.bin", "entailment", english);
// The multilingual model reads English too, and what it learns from one language carries over.
await fitReplies("refusal/other.bin", "multilingual", [...english, ...others]);
