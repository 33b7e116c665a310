// One pass of each model. No public call gives a bare pass, so this calls the package's engine.
import assert from "node:assert/strict";
import { infer } from "./node_modules/adjudge/pkg/js/node-models.js";
import { atLeast, atMost, cpuMsOf, duration, leastOf, table, times } from "./measure.mjs";
import { openPeer, someWords } from "./onnx.mjs";

const ROUNDS = { 11: 40, 128: 12 };
/** The least cosine with the fp32 model's vector that counts as the same answer. */
const AGREEMENT = 0.995;

const dot = (a, b) => a.reduce((sum, value, at) => sum + value * b[at], 0);
const cosine = (a, b) => dot(a, b) / Math.sqrt(dot(a, a) * dot(b, b));

const embed = async (words) =>
  (await infer({ role: "embedding", task: "embed", texts: [words.join(" ")] })).vectors[0];
const tag = (words) => infer({ role: "names", task: "tag", text: words.join(" ") });
/** One word makes way for the token that separates a pair. */
function entail(words) {
  const pair = [words.slice(5).join(" "), words.slice(0, 4).join(" ")];
  return infer({ role: "entailment", task: "classify", inputs: [pair] });
}

const peers = {
  fp32: await openPeer("fp32"),
  int8: await openPeer("int8"),
  nativeFp32: await openPeer("fp32", true),
  nativeInt8: await openPeer("int8", true),
};
const print = table("One pass of a model", ["Pass", "adjudge", "Against", "Ratio", "Target"]);

for (const [tokens, rounds] of Object.entries(ROUNDS)) {
  const words = (round) => someWords(tokens - 2, round);
  const contenders = [embed, ...Object.values(peers), entail, tag];
  const [ms, fp32, int8, nativeFp32, nativeInt8, entailment, names] = await leastOf(
    rounds,
    contenders.map((run) => (round) => cpuMsOf(() => run(words(round)))),
  );
  const agreement = cosine(await embed(words(0)), await peers.fp32(words(0)));
  assert(agreement >= AGREEMENT, `adjudge and the peer disagree: the cosine is ${agreement}`);

  const embedding = (peer, peerMs, goal) =>
    print(
      `Embedding, ${tokens} tokens`,
      duration(ms),
      `${duration(peerMs)} (${peer})`,
      `${times(peerMs / ms)} the speed`,
      goal,
    );
  embedding("onnxruntime-web, fp32", fp32, atLeast(fp32 / ms, 1));
  embedding("onnxruntime-web, int8", int8, tokens === "128" ? atLeast(int8 / ms, 1.3) : "");
  embedding("native onnxruntime, fp32", nativeFp32, "");
  embedding("native onnxruntime, int8", nativeInt8, "");
  const other = (name, otherMs, goal) =>
    print(name, duration(otherMs), "Our embedding", `${times(otherMs / ms)} the time`, goal);
  other(`Entailment, ${tokens} tokens`, entailment, atMost(entailment / ms, 3));
  other(`Names, ${tokens} tokens`, names, "");
}
