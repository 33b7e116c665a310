// Fits the classifier of grounding/entailment.rs to the claims in words/. In a faulty one, brackets
// mark the words that its context doesn't support.
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { judgeUnread, statesOf } from "./cached-judge.mjs";
import { fitProbe, readRows } from "./fitting.mjs";

const SETS = readdirSync(join(import.meta.dirname, "words")).toSorted();

/** Whether each word of `claim` has a part in brackets. */
function bracketed(claim) {
  const filled = claim.replace(/\[.*?\]/g, (part) => part.replace(/\S/g, "["));
  return filled.split(/\s+/).map((word) => word.includes("["));
}

const [vectors, labels] = [[], []];
for (const { context, faithful, faulty } of SETS.flatMap((set) => readRows(`words/${set}`))) {
  for (const [at, claim] of [...faithful, ...faulty].entries()) {
    const { pairs } = await judgeUnread("toCoverFacts", context, [claim.replace(/[[\]]/g, "")]);
    // An exact check has decided it.
    if (pairs.length === 0) continue;
    const { starts, marks } = await statesOf(pairs[0]);
    const [isFaithful, words, isWrong] = [
      at < faithful.length,
      [...new Set(starts)],
      bracketed(claim),
    ];
    // With a date or an amount reworded for the model, the brackets no longer fit.
    if (!isFaithful && words.length !== isWrong.length) continue;
    // Neighbouring tokens are much alike, and the supported ones are five times as many.
    const isKept = (token) =>
      isFaithful ? (token + at) % 2 === 0 : isWrong[words.indexOf(starts[token])];
    for (const states of marks.filter((_, token) => isKept(token))) {
      vectors.push(Float32Array.from(states));
      labels.push(Number(isFaithful));
    }
  }
}
fitProbe("grounding/words.bin", vectors, labels, 1 / 8);
