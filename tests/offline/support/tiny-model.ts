import { createHash } from "node:crypto";
import { seeded } from "../../support/seeded.ts";

const WIDTH = 16;
const POSITIONS = 16;
const WORDS = ["[UNK]", "[CLS]", "[SEP]", "red", "green", "blue"];

const DEBERTA = {
  model_type: "deberta-v2",
  architectures: ["DebertaV2ForSequenceClassification"],
  id2label: { 0: "yes", 1: "no" },
  num_hidden_layers: 2,
  max_position_embeddings: 200,
  position_buckets: 78,
  relative_attention: true,
  share_att_key: true,
  position_biased_input: false,
  norm_rel_ebd: "layer_norm",
  pos_att_type: "p2c|c2p",
};

/** A classifier of two layers, with room for far distances. */
export const tinyDeberta = () => tinyModel({ config: DEBERTA, tensors: debertaShapes() });

/** The three files of a one-layer BERT with seeded weights, a few kilobytes in all. */
export function tinyModel({ config = {}, dtype = "F32", tensors = bertShapes() } = {}) {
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
    "model.safetensors": safetensors(tensors, dtype),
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

const linear = (name, outputs = WIDTH) => [
  [`${name}.weight`, [outputs, WIDTH]],
  [`${name}.bias`, [outputs]],
];
const norm = (name) => ["weight", "bias"].map((part) => [`${name}.LayerNorm.${part}`, [WIDTH]]);

function layer(index, suffix = "") {
  const inLayer = (name) => `encoder.layer.${index}.${name}`;
  const linears = ["query", "key", "value"]
    .map((name) => `attention.self.${name}${suffix}`)
    .concat("attention.output.dense", "intermediate.dense", "output.dense");
  return [
    ...linears.flatMap((name) => linear(inLayer(name))),
    ...["attention.output", "output"].map(inLayer).flatMap(norm),
  ];
}

const words = [["embeddings.word_embeddings.weight", [WORDS.length, WIDTH]], ...norm("embeddings")];

const bertShapes = () => [
  ...words,
  ["embeddings.position_embeddings.weight", [POSITIONS, WIDTH]],
  ...layer(0),
];

const debertaShapes = () => [
  ...words,
  ["encoder.rel_embeddings.weight", [2 * DEBERTA.position_buckets, WIDTH]],
  ...norm("encoder"),
  ...layer(0, "_proj"),
  ...layer(1, "_proj"),
  ...linear("pooler.dense"),
  ...linear("classifier", 2),
];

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
