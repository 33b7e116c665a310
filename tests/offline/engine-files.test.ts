import { createHash } from "node:crypto";
import { expect, test } from "vitest";
import { unpack } from "../../js/host/wasm/unpack.ts";
import { Batch, initSync, Loader, preparedName, Preparer } from "../../pkg/wasm/inference.js";
import { base64 } from "../../pkg/wasm/inference-bytes.js";
import { seeded } from "../support/seeded.ts";
import { tinyDeberta, tinyModel } from "./support/tiny-model.js";

initSync({ module: unpack(base64) });

const NAME = "acme/tiny/prepared";

function prepare(files, chunkBytes = 1 << 20, name = NAME) {
  const preparer = new Preparer(name, files["config.json"], files["tokenizer.json"], true);
  const weights = files["model.safetensors"];
  for (let at = 0; at < weights.length; at += chunkBytes) {
    preparer.push(weights.subarray(at, at + chunkBytes));
  }
  return preparer.finish();
}

const embed = (model) => model.embed("red green, blue ".repeat(9)).finish();

test("the answer depends neither on how the file arrives nor on its float type", () => {
  const expected = embed(prepare(tinyModel()));
  for (const chunkBytes of [1, 7, 100]) {
    expect(embed(prepare(tinyModel(), chunkBytes))).toEqual(expected);
  }
  for (const dtype of ["F16", "BF16"]) {
    expect(embed(prepare(tinyModel({ dtype })))).toEqual(expected);
  }
});

function fileOf(model) {
  const parts = [];
  for (let at = 0, part; (part = model.prepared(at, 100)).length > 0; at += part.length)
    parts.push(part);
  return Buffer.concat(parts);
}

function loadWhole(file, chunkBytes = 1 << 20, name = NAME) {
  const loader = new Loader(name, file.length, true);
  for (let at = 0; at < file.length; at += chunkBytes)
    loader.push(file.subarray(at, at + chunkBytes));
  return loader.finish();
}

test("the prepared form gives the same answer, however it arrives", () => {
  const model = prepare(tinyModel());
  for (const chunkBytes of [1, 7, 1 << 20]) {
    expect(embed(loadWhole(fileOf(model), chunkBytes))).toEqual(embed(model));
  }
});

test("words that are taken as they are made give the same file", () => {
  const files = tinyModel();
  const expected = fileOf(prepare(files));
  const weights = files["model.safetensors"];
  for (const chunkBytes of [1, 7, 100, 1 << 20]) {
    const file = Buffer.alloc(expected.length);
    const preparer = new Preparer(NAME, files["config.json"], files["tokenizer.json"], false);
    for (let at = 0; at < weights.length; at += chunkBytes) {
      preparer.push(weights.subarray(at, at + chunkBytes));
      const offset = preparer.wordsOffset();
      file.set(preparer.takeWords(), offset);
    }
    file.set(fileOf(preparer.finish()));
    expect(file).toEqual(expected);
  }
});

test("a change to any byte of the prepared form is noticed", () => {
  const file = fileOf(prepare(tinyModel()));
  for (let at = 0; at < file.length; at += at < 16 || at > file.length - 200 ? 1 : 37) {
    expect(() => loadWhole(file.with(at, file[at] ^ 4))).toThrow("the prepared model");
  }
});

test("a prepared form, and each of its words, is good under its own name alone", () => {
  const model = prepare(tinyModel());
  const file = fileOf(model);
  expect(embed(loadWhole(file, 100, "moved/prepared"))).toEqual(embed(model));
  expect(() => loadWhole(file, 100, "acme/tiny/another")).toThrow("its checksum is wrong");
  const start = model.wordsStart();
  const words = fileOf(prepare(tinyModel(), 100, "another")).subarray(start);
  expect(() => model.checkWords(start, words)).toThrow("a word's checksum is wrong");
});

test("the prepared form changes only with its version", () => {
  const file = fileOf(prepare(tinyDeberta()));
  const [, version] = preparedName("").split("-");
  expect([version, createHash("sha256").update(file).digest("hex").slice(0, 12)]).toEqual([
    "v4",
    "a756c3750e69",
  ]);
});

test("a job's answer does not depend on its batch, or on what ran before", () => {
  const random = seeded(5);
  const text = () =>
    Array.from(
      { length: random(random(2) ? 12 : 260) },
      () => ["red", "green", "blue"][random(3)],
    ).join(" ");
  const kinds = [
    ([deberta], first, second) => deberta.classify(first, second),
    ([deberta], first) => deberta.classify(first),
    ([deberta], first) => deberta.embed(first),
    ([deberta], first) => deberta.limited(40, 1).embed(first),
    ([, bert], first) => bert.embed(first),
  ];
  const files = [tinyDeberta(), tinyModel()].map((files) => fileOf(prepare(files)));
  const fresh = () => files.map((file) => loadWhole(file));
  const used = fresh();
  for (let round = 0; round < 40; round++) {
    const tasks = Array.from({ length: 1 + random(8) }, () => [kinds[random(5)], text(), text()]);
    const batch = new Batch(tasks.map(([kind, ...texts]) => kind(used, ...texts)));
    while (batch.step());
    expect(batch.intoJobs().map((job) => job.finish())).toEqual(
      tasks.map(([kind, ...texts]) => kind(fresh(), ...texts).finish()),
    );
  }
});

test("short jobs take their steps together", () => {
  const model = prepare(tinyDeberta());
  const batch = new Batch(["red", "green blue", ""].map((text) => model.classify(text)));
  expect([batch.step(), batch.step()]).toEqual([true, false]);
});

test.each([
  [{ model_type: "gpt2" }, "unknown variant `gpt2`"],
  [{ hidden_act: "relu" }, 'hidden_act must be "gelu"'],
  [{ num_attention_heads: 0 }, "sizes are out of range"],
  [{ num_attention_heads: 3 }, "sizes are out of range"],
  [{ num_hidden_layers: 2 }, "has no encoder.layer.1."],
  [{ hidden_size: 32 }, "of the shape that config.json implies"],
  [{ vocab_size: 4 }, "has no embeddings.word_embeddings.weight of the shape"],
  [{ architectures: ["BertForTokenClassification"] }, "id2label"],
])("a config with %j is refused", (config, message) => {
  expect(() => prepare(tinyModel({ config }))).toThrow(message);
});

test("a tokenizer with more tokens than the model is refused", () => {
  const files = tinyModel();
  const tokenizer = JSON.parse(files["tokenizer.json"]);
  tokenizer.model.vocab.pink = 6;
  files["tokenizer.json"] = Buffer.from(JSON.stringify(tokenizer));
  expect(() => prepare(files)).toThrow("more tokens than the model");
});

test("the size limit counts the word table and the other weights together", () => {
  const [words, rows] = [1_000_000, 3_250];
  const shapes = Array.from({ length: 20 }, (_, at) => [
    `encoder.layer.${at}.weight`,
    [rows, 16_384],
  ]);
  shapes.push(["embeddings.word_embeddings.weight", [words, 16]]);
  let end = 0;
  const tensors = shapes.map(([name, shape]) => [
    name,
    { dtype: "F16", shape, data_offsets: [end, (end += 2 * shape[0] * shape[1])] },
  ]);
  const header = Buffer.from(JSON.stringify(Object.fromEntries(tensors)));
  const length = Buffer.from(BigUint64Array.of(BigInt(header.length)).buffer);
  const files = tinyModel({ config: { vocab_size: words } });
  files["model.safetensors"] = Buffer.concat([length, header]);
  expect(() => prepare(files)).toThrow("the limit is 1 GB");
});

test("a model refuses a task that it was not made for", () => {
  expect(() => prepare(tinyModel()).tag("red")).toThrow("it is made to embed, not to tag");
});

test("weights that end early or run on are refused", () => {
  const files = tinyModel();
  const weights = files["model.safetensors"];
  const withWeights = (bytes) => () => prepare({ ...files, "model.safetensors": bytes });
  expect(withWeights(weights.subarray(0, -1))).toThrow("ends early");
  expect(withWeights(weights.subarray(0, 0))).toThrow("ends early");
  expect(withWeights(Buffer.concat([weights, weights]))).toThrow("longer than its header says");
  expect(withWeights(Buffer.from("<!doctype html>"))).toThrow("no safetensors header");
});

test("two weights of one name are refused", () => {
  const files = tinyModel();
  const weights = files["model.safetensors"];
  const older = "encoder.layer.0.output.LayerNorm.beta";
  weights.write(`"${older}"  `, weights.indexOf('"encoder.layer.0.output.LayerNorm.weight"'));
  expect(() => prepare(files)).toThrow("two weights have the same name");
});

test.each([
  ["BERT", tinyModel(), 3_000],
  ["DeBERTa", tinyDeberta(), 1_000],
])(
  "damage to any file of a %s gives an error or a finite answer, never a trap",
  (_, files, rounds) => {
    const random = seeded(11);
    const pick = (items) => items[random(items.length)];
    const numbers = ["0", "1", "8", "17", "16384", "4294967295", "-1", "1e30"];
    let refused = 0;
    for (let round = 0; round < rounds; round++) {
      const name = pick(Object.keys(files));
      let bytes = Buffer.from(files[name]);
      if (round % 2 === 0) {
        bytes[random(bytes.length)] = random(256);
      } else {
        const text = bytes.toString("latin1");
        const { 0: old, index } = pick([...text.matchAll(/\d+/g)]);
        const changed = text.slice(0, index) + pick(numbers) + text.slice(index + old.length);
        bytes = Buffer.from(changed, "latin1");
      }
      let vector;
      try {
        vector = embed(prepare({ ...files, [name]: bytes }));
      } catch (error) {
        expect(error).not.toBeInstanceOf(WebAssembly.RuntimeError);
        refused++;
        continue;
      }
      expect(vector.every(Number.isFinite)).toBe(true);
    }
    expect(refused).toBeGreaterThan(rounds / 4);
  },
);
