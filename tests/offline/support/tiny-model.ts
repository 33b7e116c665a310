import { createHash } from "node:crypto";
import { seeded } from "../../support/seeded.ts";

const WIDTH = 16;
const POSITIONS = 16;
const WORDS = ["[UNK]", "[CLS]", "[SEP]", "red", "green", "blue"];

/** The three files of a one-layer BERT with seeded weights, a few kilobytes in all. */
export function tinyModel({ config = {}, dtype = "F32" } = {}) {
  const fullConfig = {
    model_type: "bert",
    hidden_size: WIDTH,
    intermediate_size: WIDTH,
    num_attention_heads: 2,
    num_hidden_layers: 1,
    max_position_embeddings: POSITIONS,
    vocab_size: WORDS.length,
    ...config,
  };
  const tokenizer = {
    added_tokens: WORDS.slice(0, 3).map((content, id) => ({ id, content, special: true })),
    normalizer: { type: "BertNormalizer", lowercase: true },
    pre_tokenizer: { type: "BertPreTokenizer" },
    model: {
      continuing_subword_prefix: "##",
      vocab: Object.fromEntries(WORDS.map((word, id) => [word, id])),
    },
  };
  return {
    "config.json": Buffer.from(JSON.stringify(fullConfig)),
    "tokenizer.json": Buffer.from(JSON.stringify(tokenizer)),
    "model.safetensors": safetensors(shapes(), dtype),
  };
}

/** A catalog entry for `files`. */
export function repositoryOf(files: Record<string, Buffer>) {
  const described = Object.entries(files).map(([name, bytes]) => [
    name,
    { size: bytes.length, sha256: createHash("sha256").update(bytes).digest("hex") },
  ]);
  return { name: "acme/tiny", revision: "main", files: Object.fromEntries(described) };
}

function shapes() {
  const inLayer = (name) => `encoder.layer.0.${name}`;
  const linears = ["query", "key", "value"]
    .map((name) => `attention.self.${name}`)
    .concat("attention.output.dense", "intermediate.dense", "output.dense")
    .map(inLayer);
  const norms = ["attention.output", "output"]
    .map(inLayer)
    .concat("embeddings")
    .map((name) => `${name}.LayerNorm`);
  return [
    ["embeddings.word_embeddings.weight", [WORDS.length, WIDTH]],
    ["embeddings.position_embeddings.weight", [POSITIONS, WIDTH]],
    ...linears.map((name) => [`${name}.weight`, [WIDTH, WIDTH]]),
    ...norms.map((name) => [`${name}.weight`, [WIDTH]]),
    ...[...linears, ...norms].map((name) => [`${name}.bias`, [WIDTH]]),
  ];
}

/** Weights are eighths with three bits, which every float type holds exactly. */
function safetensors(tensors, dtype) {
  const random = seeded(7);
  const header = {};
  const data = [];
  for (const [name, shape] of tensors) {
    const start = data.length;
    for (let count = shape.reduce((a, b) => a * b); count > 0; count--) {
      data.push(...encode(((random(2) ? -1 : 1) * (1 + random(7))) / 8, dtype));
    }
    header[name] = { dtype, shape, data_offsets: [start, data.length] };
  }
  const json = Buffer.from(JSON.stringify(header));
  const length = Buffer.from(BigUint64Array.of(BigInt(json.length)).buffer);
  return Buffer.concat([length, json, Buffer.from(data)]);
}

function encode(value, dtype) {
  const single = Buffer.from(Float32Array.of(value).buffer);
  if (dtype === "F32") return single;
  if (dtype === "BF16") return single.subarray(2);
  const bits = single.readUInt32LE();
  const half = ((bits >>> 16) & 0x8000) | (((bits & 0x7fffffff) >>> 13) - (112 << 10));
  return [half & 0xff, half >> 8];
}
