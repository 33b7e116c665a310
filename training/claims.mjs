// Fits the classifiers of claims/gate.rs to the sentences and phrases in claims/.
import { embed } from "./cached-judge.mjs";
import { asTyped, fitClassifier, readLines } from "./fitting.mjs";

const KINDS = ["claim", "part", "talk"];
const [LAYERS, GLANCE_LAYERS] = [6, 3];

async function fitGate(file, role, layers, suffixes) {
  const examples = KINDS.map((kind) =>
    suffixes.flatMap((suffix) => readLines(`claims/${kind}${suffix}`).map(asTyped)),
  );
  const labels = examples.flatMap((texts, kind) => texts.map(() => kind));
  fitClassifier(file, await embed(role, layers, examples.flat()), labels, 1 / 20);
}

await fitGate("claims/glance.bin", "embedding", GLANCE_LAYERS, [".txt"]);
await fitGate("claims/english.bin", "entailment", LAYERS, [".txt"]);
// The multilingual model reads English too, and what it learns from one language carries over.
await fitGate("claims/other.bin", "multilingual", LAYERS, [".txt", ".other.txt"]);
