// Fits the classifier of tone/register.rs to the sentences in tone/, a file for each register.
import { readdirSync } from "node:fs";
import { embed } from "./cached-judge.mjs";
import { fitClassifier, readLines } from "./fitting.mjs";

const files = readdirSync(new URL("tone", import.meta.url)).sort();
const examples = files.map((file) => readLines(`tone/${file}`));
const labels = examples.flatMap((texts, register) => texts.map(() => register));
fitClassifier("tone/register.bin", await embed("register", null, examples.flat()), labels, 1 / 15);
