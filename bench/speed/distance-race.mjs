// Times `editDistance` against the fastest edit distance packages on npm, and checks its answers.
import { editDistance } from "adjudge";
import { distance as fastestLevenshtein } from "fastest-levenshtein";
import leven from "leven";
import ukkonen from "ukkonen";
import { cpuMs } from "./measure.mjs";

const ROUNDS = 100;
const SAMPLE_MS = 2;
/** No further sample is taken of a contender that has used this much time on a row. */
const PATIENCE_MS = 400;
/** A peer this many times slower than the best peer sits out the larger sizes of that shape. */
const HOPELESS = 4;

export const PEERS = {
  "fastest-levenshtein": (a, b) => fastestLevenshtein(a, b),
  leven: (a, b) => leven(a, b),
  ukkonen: (a, b, max) => ukkonen(a, b, max === undefined ? undefined : max + 1),
};
const adjudge = (a, b, max) =>
  max === undefined ? editDistance(a, b) : editDistance(a, b, { max });

/** Repeats the pairs for about `SAMPLE_MS`, and keeps the contender's best time for one pair. */
function sample(contender, pairs, max) {
  const { run, repeats } = contender;
  const start = cpuMs();
  for (let repeat = 0; repeat < repeats; repeat++) {
    for (let at = 0; at < pairs.length; at++) {
      contender.answers[at] = run(pairs[at][0], pairs[at][1], max);
    }
  }
  const elapsed = cpuMs() - start;
  contender.spent += elapsed;
  if (elapsed < SAMPLE_MS) {
    contender.repeats *= 2;
    return sample(contender, pairs, max);
  }
  contender.ms = Math.min(contender.ms, elapsed / repeats / pairs.length);
}

/** Lets adjudge and the peers take turns on the same pairs. Throws if any answer differs. */
export function race(name, pairs, peerNames, max) {
  const entrants = [["adjudge", adjudge], ...peerNames.map((peer) => [peer, PEERS[peer]])];
  const contenders = entrants.map(([name, run]) => {
    return { name, run, repeats: 1, spent: 0, ms: Infinity, answers: [] };
  });
  for (let round = 0; round < ROUNDS; round++) {
    for (const contender of contenders) {
      if (contender.spent < PATIENCE_MS) sample(contender, pairs, max);
    }
  }
  const [ours, ...peers] = contenders;
  const dissenter = peers.find((peer) => peer.answers.join() !== ours.answers.join());
  if (dissenter) throw new Error(`${name}: adjudge and ${dissenter.name} disagree`);
  peers.sort((one, other) => one.ms - other.ms);
  const [best] = peers;
  const row = { ms: ours.ms, peer: best.name, peerMs: best.ms, ratio: best.ms / ours.ms };
  return { row, rivals: peers.filter((peer) => peer.ms < HOPELESS * best.ms) };
}
