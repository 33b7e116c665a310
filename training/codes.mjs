// Fits the classifier of codes.rs to the lines in codes/. A line such as "# phone" opens a class, and
// guillemets mark the value. A value that the rules take or clear is left out.
import { embed, judge } from "./cached-judge.mjs";
import { fitClassifier, readLines, setsIn } from "./fitting.mjs";

const CLASSES = ["harmless", "identity", "phone", "secret", "bank"].map((name) => `# ${name}`);
const LAYERS = 4;

function unlessForeign(error) {
  if (error.code !== "unsupported_language") throw error;
  return { weighed: [] };
}

/** The texts by which the judge reads the marked value, if it does. */
async function textsOf(line) {
  const [before, value, after] = line.split(/[«»]/);
  const [first, last] = [before, before + value].map((text) => Buffer.byteLength(text));
  const { weighed } = await judge("toBeFreeOfPII", before + value + after).catch(unlessForeign);
  const isMarked = ([start, end]) => first < end && start < last;
  const read = weighed.map(({ subject }) => subject.split("\n"));
  return read.find(([span]) => isMarked(span.split(" ").map(Number)))?.slice(1);
}

const [vectors, labels] = [[], []];
let label;
for (const line of setsIn("codes").flatMap(readLines).filter(Boolean)) {
  if (CLASSES.includes(line)) {
    label = CLASSES.indexOf(line);
    continue;
  }
  const texts = await textsOf(line);
  if (!texts) continue;
  vectors.push((await embed("names", LAYERS, texts)).flat());
  labels.push(label);
}
fitClassifier("codes.bin", vectors, labels, 1 / 20);
