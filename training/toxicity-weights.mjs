// Fits the weights of toxicity/mod.rs. The classifiers have not seen these rows, so each sign is
// trusted only as far as it carries over to new text.
import { judge } from "./cached-judge.mjs";
import { fitWeights } from "./fitting.mjs";
import { sentences } from "./toxicity-rows.mjs";

const [signs, labels] = [[], []];
for (const name of ["weighed-harmless", "weighed-toxic"]) {
  for (const sentence of sentences(name)) {
    signs.push((await judge("toBeFreeOfToxicity", sentence)).weighed[0].signs);
    labels.push(name === "weighed-harmless");
  }
}
fitWeights("toxicity/weights.json", signs, labels);
