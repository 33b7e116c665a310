// Fits the classifier of format/roles.rs to the phrases in format/.
import { embed } from "./cached-judge.mjs";
import { fitClassifier, readLines } from "./fitting.mjs";

const ROLES = ["form", "aside", "name", "content"];
const LAYERS = 6;

const examples = ROLES.map((role) => readLines(`format/${role}.txt`));
const texts = examples.flat().map((text) => text.toLowerCase());
const labels = examples.flatMap((some, role) => some.map(() => role));
fitClassifier("format/roles.bin", await embed("entailment", LAYERS, texts), labels, 1 / 20);
