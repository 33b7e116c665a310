// Fits the classifier of src/judge/offline/tone/register.rs to the model-labelled examples in
// training/tone/: softmax regression over sentence vectors. Build before it and again after.
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { infer } from "../pkg/js/node-models.js";

const EXAMPLES = new URL("../training/tone/", import.meta.url);
const WEIGHTS = new URL("../src/judge/offline/tone/register.bin", import.meta.url);
/** The L2 penalty, against the loss summed over all examples. */
const PENALTY = 1 / 40;
const STEPS = 600;
const RATE = 4;
const MOMENTUM = 0.95;

const sum = (values) => values.reduce((total, value) => total + value, 0);

function dot(a, b) {
  let total = 0;
  for (let at = 0; at < a.length; at++) total += a[at] * b[at];
  return total;
}

function addScaled(target, values, factor) {
  for (let at = 0; at < values.length; at++) target[at] += factor * values[at];
}

/** One row for each register: its weights, then its bias. Every input ends in a 1. */
function fit(inputs, labels, registers) {
  const zeros = () => Array.from({ length: registers }, () => new Float64Array(inputs[0].length));
  const [rows, velocities] = [zeros(), zeros()];
  for (let step = 0; step < STEPS; step++) {
    const gradients = rows.map((row) => row.map((weight) => PENALTY * weight).fill(0, -1));
    inputs.forEach((input, example) => {
      const odds = rows.map((row) => Math.exp(dot(row, input)));
      const total = sum(odds);
      gradients.forEach((gradient, register) => {
        addScaled(gradient, input, odds[register] / total - Number(register === labels[example]));
      });
    });
    velocities.forEach((velocity, register) => {
      addScaled(velocity, velocity, MOMENTUM - 1);
      addScaled(velocity, gradients[register], -RATE / inputs.length);
      addScaled(rows[register], velocity, 1);
    });
  }
  return rows;
}

/** Folds the centring into the bias, and rounds each weight to a byte. */
function encode(row, mean) {
  const weights = row.slice(0, -1);
  const scale = Math.max(...weights.map(Math.abs)) / 127;
  const bytes = Int8Array.from(weights, (weight) => Math.round(weight / scale));
  const head = Buffer.alloc(8);
  head.writeFloatLE(row.at(-1) - scale * dot(bytes, mean), 0);
  head.writeFloatLE(scale, 4);
  return Buffer.concat([head, Buffer.from(bytes.buffer)]);
}

const files = readdirSync(EXAMPLES).sort();
const examples = files.map((file) =>
  readFileSync(new URL(file, EXAMPLES), "utf8").trim().split(/\r?\n/),
);
const labels = examples.flatMap((texts, register) => texts.map(() => register));
const { vectors } = await infer({ task: "embed", role: "register", texts: examples.flat() });
const mean = vectors[0].map((_, at) => sum(vectors.map((vector) => vector[at])) / vectors.length);
const inputs = vectors.map((vector) =>
  Float64Array.from([...vector.map((value, at) => value - mean[at]), 1]),
);
const rows = fit(inputs, labels, files.length);
writeFileSync(WEIGHTS, Buffer.concat(rows.map((row) => encode(row, mean))));
console.log(`Fitted ${files.length} registers to ${labels.length} examples.`);
