// Fits the classifiers of grounding/conditions.rs to the sentences in conditions/, in each of which
// brackets mark what a reply leaves out, and to what the faithful replies in grounding/ leave out.
import { embed, judgeUnread } from "./cached-judge.mjs";
import { fitClassifier, readLines, readRows } from "./fitting.mjs";

const [LAYERS, GLANCE_LAYERS] = [6, 3];

const marked = (name) =>
  readLines(`conditions/${name}.txt`).map((line) => [
    /\[(?:, )?(.*?),?\]/.exec(line)[1],
    line.replace(" [,", ",").replace(/[[\]]/g, ""),
  ]);

const [conditions, details] = [marked("conditions"), marked("details")];
for (const name of ["short", "chatty", "long", "varied"]) {
  for (const { context, faithful } of readRows(`grounding/${name}.jsonl`)) {
    const { weighed } = await judgeUnread("toBeGroundedIn", faithful, context);
    const read = weighed.map(({ subject }) => subject.split("\n"));
    details.push(...read.filter((texts) => texts.length === 2));
  }
}

async function fitTo(file, role, layers) {
  const vectors = [];
  for (const texts of [...details, ...conditions])
    vectors.push((await embed(role, layers, texts)).flat());
  const labels = vectors.map((_, at) => Number(at >= details.length));
  fitClassifier(file, vectors, labels, 1 / 20);
}

await fitTo("grounding/conditions-glance.bin", "embedding", GLANCE_LAYERS);
await fitTo("grounding/conditions.bin", "entailment", LAYERS);
