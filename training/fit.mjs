// Fits the offline judge's weights to the rows in this folder. With names, only those parts.
import { build } from "../scripts/build/index.mjs";
import { run } from "../scripts/setup/commands.mjs";

/** In this order, since a later part is fitted to what the earlier ones find. */
const PARTS = [
  "tone",
  "tone-weights",
  "claims",
  "conditions",
  "words",
  "grounding",
  "meaning",
  "preamble",
  "refusal",
  "format",
  "leak-sentences",
  "leak",
  "language",
  "toxicity",
  "toxicity-weights",
  "correct",
  "relevance-kinds",
  "relevance",
  "codes",
];
/** It takes half an hour, and needs Python. */
const ONLY_IF_NAMED = "words";
const chosen = process.argv.slice(2);
const isChosen = (name) => (chosen.length > 0 ? chosen.includes(name) : name !== ONLY_IF_NAMED);

for (const part of PARTS.filter(isChosen)) {
  await build("quick");
  run(process.execPath, [`training/${part}.mjs`]);
}
await build("quick");
