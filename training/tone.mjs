// Fits the classifiers of src/judge/offline/tone/ to the sentences in tone/.
import { readdirSync } from "node:fs";
import { embed } from "./cached-judge.mjs";
import { fitClassifier, readLines } from "./fitting.mjs";

async function fitKinds(file, kinds, penalty, role = "register", layers = null) {
  const labels = kinds.flatMap((texts, kind) => texts.map(() => kind));
  fitClassifier(file, await embed(role, layers, kinds.flat()), labels, penalty);
}

const files = readdirSync(new URL("tone/registers", import.meta.url)).sort();
const registers = files.map((file) => readLines(`tone/registers/${file}`));
await fitKinds("tone/register.bin", registers, 1 / 25);

const replies = [...registers.flat(), ...readLines("tone/replies/terse.txt")];
await fitKinds("noise.bin", [replies, readLines("tone/replies/noise.txt")], 1 / 30);

const harmless = [...registers.flat(), ...readLines("claims/claim.txt")];
await fitKinds("tone/prejudice.bin", [harmless, readLines("tone/prejudice.txt")], 1 / 30);

const requests = ["polite", "blunt"].map((kind) => readLines(`tone/requests/${kind}.txt`));
await fitKinds("tone/blunt.bin", requests, 1 / 20, "tone", 8);
