// Times `editDistance` against the fastest edit distance packages on npm, and checks its answers.
// Usage: node bench/distance.mjs [--longest CHARACTERS] [--only TEXT]
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { editDistance } from "adjudge";
import { distance as fastestLevenshtein } from "fastest-levenshtein";
import leven from "leven";
import ukkonen from "ukkonen";
import { samplePairs, SCRIPTS, SHAPES } from "./distance-texts.mjs";

const SIZES = [16, 64, 256, 1_000, 10_000, 100_000];
const ROUNDS = 12;
const SAMPLE_MS = 2;
/** No further sample is taken of a contender that has used this much time on a row. */
const PATIENCE_MS = 100;
/** A peer this many times slower than the best peer sits out the larger sizes of that shape. */
const HOPELESS = 4;

const PEERS = {
  "fastest-levenshtein": (a, b) => fastestLevenshtein(a, b),
  leven: (a, b) => leven(a, b),
  ukkonen: (a, b, max) => ukkonen(a, b, max === undefined ? undefined : max + 1),
};
const adjudge = (a, b, max) =>
  max === undefined ? editDistance(a, b) : editDistance(a, b, { max });

/** The least speed-up over the fastest peer that a row must show. */
function target(shape, size) {
  if (shape === "near") return { 16: 0.6, 64: 1, 256: 1.5 }[size] ?? 2;
  if (shape === "unrelated") return { 16: 0.6, 64: 2, 256: 4 }[size] ?? 6;
  return 3;
}

/** CPU time, unlike the wall clock, leaves out the time given to other processes. */
function cpuMs() {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1_000;
}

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
function race(name, pairs, peerNames, max) {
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
  const row = { name, ms: ours.ms, peer: best.name, peerMs: best.ms, ratio: best.ms / ours.ms };
  return { row, rivals: peers.filter((peer) => peer.ms < HOPELESS * best.ms) };
}

/**
 * Yields `{ name, ms, peer, peerMs, ratio, target }` for each row as it is measured. `ratio` is
 * the fastest peer's time over adjudge's; the threshold rows have no `target`.
 */
export function* benchDistance({ longest = 100_000, only = "" } = {}) {
  for (const script of SCRIPTS) {
    for (const [shape, { shortest }] of Object.entries(SHAPES)) {
      let peers = Object.keys(PEERS);
      for (const size of SIZES.filter((size) => size >= shortest && size <= longest)) {
        const name = `${script}, ${shape}, ${size}`;
        if (!name.includes(only)) continue;
        const { row, rivals } = race(name, samplePairs(script, shape, size), peers);
        if (size >= 10_000) peers = rivals.map((peer) => peer.name);
        yield { ...row, target: target(shape, size) };
      }
    }
  }
  for (const shape of ["three edits", "unrelated"]) {
    const name = `English, ${shape}, 500000, max 5`;
    if (!name.includes(only)) continue;
    yield race(name, samplePairs("English", shape, 500_000), ["ukkonen"], 5).row;
  }
}

function duration(ms) {
  if (ms < 1e-3) return `${(ms * 1e6).toFixed(0)} ns`;
  return ms < 1 ? `${(ms * 1e3).toFixed(1)} µs` : `${ms.toFixed(1)} ms`;
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const options = { longest: { type: "string", default: "100000" }, only: { type: "string" } };
  const { longest, only } = parseArgs({ options }).values;
  for (const row of benchDistance({ longest: Number(longest), only })) {
    const cells = [
      row.name.padEnd(36),
      duration(row.ms).padStart(9),
      row.peer.padStart(20),
      duration(row.peerMs).padStart(10),
      `${row.ratio.toFixed(1)}x`.padStart(7),
      row.ratio < row.target ? `below the target of ${row.target}x` : "",
    ];
    console.log(cells.join(" ").trimEnd());
  }
}
