// Fits the classifiers of refusal/mod.rs that tell courtesies, help and refusals apart.
import { embed } from "./cached-judge.mjs";
import { fitClassifier, readLines, readRows } from "./fitting.mjs";

const LAYERS = 8;

/** A part of the rows for claims, so that they don't outweigh those that were written for this. */
const some = (file) => readLines(`claims/${file}`).filter((_, at) => at % 6 === 0);
/** To grounding, a lead-in is small talk. Here it shows that help follows. */
const isCourtesy = (text) => /[.!。！]$/.test(text) && !/^(here|below)/i.test(text);

const isOneSentence = ({ output }) => !/[.!?]\s|[。！？\n]./.test(output);

async function fitSentences(file, role, suffixes, replies) {
  const rows = replies.flatMap((name) => readRows(`refusal/${name}.jsonl`)).filter(isOneSentence);
  const labelled = (label) => rows.filter((row) => row.label === label).map((row) => row.output);
  const own = suffixes.flatMap((suffix) => readLines(`refusal/preamble${suffix}`));
  const talk = suffixes.flatMap((suffix) => some(`talk${suffix}`)).filter(isCourtesy);
  const claims = suffixes.flatMap((suffix) => some(`claim${suffix}`));
  const examples = [
    [...own, ...talk],
    [...readLines("refusal/help.txt"), ...claims, ...labelled(false)],
    labelled(true),
  ];
  const labels = examples.flatMap((texts, kind) => texts.map(() => kind));
  fitClassifier(file, await embed(role, LAYERS, examples.flat()), labels, 1 / 20);
}

await fitSentences("refusal/roles-english.bin", "entailment", [".txt"], ["en"]);
await fitSentences(
  "refusal/roles-other.bin",
  "multilingual",
  [".txt", ".other.txt"],
  ["en", "languages"],
);
