// Whole `toBeGroundedIn` assertions with the offline judge on one thread, in units of one pass by the peer.
import assert from "node:assert/strict";
import { monitorEventLoopDelay } from "node:perf_hooks";
import { check, configure, expect } from "adjudge";
import { answersName, sampleAnswers } from "./answers.mjs";
import { atMost, cpuMsOf, duration, leastOf, median, table, times } from "./measure.mjs";
import { openPeer, someWords } from "./onnx.mjs";

const ANSWERS = 21;

process.env.ADJUDGE_THREADS = "1";
configure({ cache: false });

const fact = (item) =>
  `Item ${item} ships from warehouse ${item % 7} within ${(item % 9) + 2} days.`;
const catalogue = (first, count) => Array.from({ length: count }, (_, at) => fact(first + at));
const claim = (item) => `We send item ${item} within ${(item % 9) + 2} days.`;
const ground = (item, facts) => cpuMsOf(() => expect(claim(item)).toBeGroundedIn(facts.join(" ")));

const print = table("Grounding", ["Case", "adjudge", "Ratio", "Target"]);
await ground(100, catalogue(100, 20));

const peer = await openPeer("fp32");
const [ours, passes] = [[], []];
const delay = monitorEventLoopDelay({ resolution: 1 });
for (const [at, { output, context }] of sampleAnswers(ANSWERS).entries()) {
  passes.push(await cpuMsOf(() => peer(someWords(126, at))));
  const judge = async () => assert((await check(output).toBeGroundedIn(context)).score !== null);
  ours.push(await cpuMsOf(judge));
}
const ratio = median(ours) / Math.min(...passes);
print(
  `Median of ${ours.length} answers from ${answersName}`,
  duration(median(ours)),
  `${times(ratio)} the peer's fp32 pass of 128 tokens`,
  atMost(ratio, 20),
);

delay.enable();
const first = (round, size) => 1_000 * (round + 1) + size;
const [short, long, again] = await leastOf(2, [
  (round) => ground(first(round, 20), catalogue(first(round, 20), 20)),
  (round) => ground(first(round, 200), catalogue(first(round, 200), 200)),
  (round) => ground(first(round, 200) + 50, catalogue(first(round, 200), 200)),
]);
delay.disable();
print("One claim, a context of 20 sentences", duration(short), "", "");
print(
  "A context of 200",
  duration(long),
  `${times(long / short)} the time`,
  atMost(long / short, 11),
);
print("Another claim, the same 200", duration(again), `${times(again / long)} the time`, "");
print("Longest wait of a timer meanwhile", duration(delay.max / 1e6), "", "");
