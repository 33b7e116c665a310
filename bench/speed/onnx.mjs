// The inference peers, on one thread: what transformers.js runs in a browser, and in Node.
import { readFileSync } from "node:fs";
import * as native from "onnxruntime-node";
import * as web from "onnxruntime-web";
import { seeded, WORDS } from "./distance-texts.mjs";

web.env.wasm.numThreads = 1;
const NATIVE_OPTIONS = { intraOpNumThreads: 1, interOpNumThreads: 1 };

const FILES = { fp32: "model.onnx", int8: "model_quantized.onnx" };
const { vocab } = JSON.parse(readFileSync("../tokenizer.json", "utf8")).model;

/** Words of one token each. Every seed gives others, so that no answer is a remembered one. */
export function someWords(count, seed) {
  const random = seeded(0x2545f491 + seed);
  const known = WORDS.filter((word) => word in vocab);
  return Array.from({ length: count }, () => known[random(known.length)]);
}

/** Gives a function from words to their embedding: the sum over tokens, not normalized. */
export async function openPeer(precision, isNative = false) {
  const [{ InferenceSession, Tensor }, options] = isNative ? [native, NATIVE_OPTIONS] : [web, {}];
  const model = readFileSync(`../onnx/${FILES[precision]}`);
  const session = await InferenceSession.create(model, options);
  return async (words) => {
    const ids = ["[CLS]", ...words, "[SEP]"].map((word) => BigInt(vocab[word]));
    const tensor = (map) => new Tensor("int64", BigInt64Array.from(ids, map), [1, ids.length]);
    const { last_hidden_state: states } = await session.run({
      input_ids: tensor((id) => id),
      attention_mask: tensor(() => 1n),
      token_type_ids: tensor(() => 0n),
    });
    const { data } = states;
    const sum = new Float32Array(states.dims[2]);
    for (let at = 0; at < data.length; at++) sum[at % sum.length] += data[at];
    return sum;
  };
}
