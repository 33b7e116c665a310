// Softmax and logistic regression, and the files in which the core finds their weights.
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

const STEPS = 600;
const RATE = 4;
const MOMENTUM = 0.95;

const sum = (values) => values.reduce((total, value) => total + value, 0);

export function dot(a, b) {
  let total = 0;
  for (let at = 0; at < a.length; at++) total += a[at] * b[at];
  return total;
}

function addScaled(target, values, factor) {
  for (let at = 0; at < values.length; at++) target[at] += factor * values[at];
}

/** One row for each kind: its weights, then its bias. Every input ends in a 1. */
function fit(inputs, labels, kinds, penalty) {
  const zeros = () => Array.from({ length: kinds }, () => new Float64Array(inputs[0].length));
  const [rows, velocities] = [zeros(), zeros()];
  for (let step = 0; step < STEPS; step++) {
    const gradients = rows.map((row) => row.map((weight) => penalty * weight).fill(0, -1));
    inputs.forEach((input, example) => {
      const odds = rows.map((row) => Math.exp(dot(row, input)));
      const total = sum(odds);
      gradients.forEach((gradient, kind) => {
        addScaled(gradient, input, odds[kind] / total - Number(kind === labels[example]));
      });
    });
    velocities.forEach((velocity, kind) => {
      addScaled(velocity, velocity, MOMENTUM - 1);
      addScaled(velocity, gradients[kind], -RATE / inputs.length);
      addScaled(rows[kind], velocity, 1);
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

const inTraining = (path) => join(import.meta.dirname, path);
const inJudge = (path) => join(import.meta.dirname, "../src/judge/offline", path);

export const setsIn = (folder) =>
  readdirSync(inTraining(folder))
    .toSorted()
    .map((name) => `${folder}/${name}`);
export const readLines = (path) => readFileSync(inTraining(path), "utf8").trim().split(/\r?\n/);
export const readRows = (path) => readLines(path).map((line) => JSON.parse(line));

/** Half of the rows lose their capitals and last stop, so that neither decides their class. */
export const asTyped = (text, at) => (at % 2 ? text.toLowerCase().replace(/[.!。！]$/, "") : text);

/** The balanced accuracy, over five folds, of what `train` gives for the rows outside each. */
function crossValidate(inputs, labels, train, folds = labels.map((_, at) => at)) {
  const right = new Map(labels.map((label) => [label, []]));
  for (let fold = 0; fold < 5; fold++) {
    const outside = (_, at) => folds[at] % 5 !== fold;
    const predict = train(inputs.filter(outside), labels.filter(outside));
    labels.forEach(
      (label, at) => outside(label, at) || right.get(label).push(predict(inputs[at]) === label),
    );
  }
  const shares = [...right.values()].map((all) => sum(all) / all.length);
  return `${((100 * sum(shares)) / shares.length).toFixed(1)}% (${shares.map((share) => Math.round(100 * share)).join(", ")})`;
}

/** Centres and scales `vectors` for `fit`, and gives the way back for a row that it fitted. */
function standardize(vectors) {
  const mean = vectors[0].map((_, at) => sum(vectors.map((vector) => vector[at])) / vectors.length);
  const centred = vectors.map((vector) => vector.map((value, at) => value - mean[at]));
  // One model's vectors lie far closer together than another's, and the steps suit a spread of 1.
  const spread = Math.sqrt(sum(centred.map((vector) => dot(vector, vector))) / vectors.length);
  const inputs = centred.map((vector) =>
    Float64Array.from([...vector.map((value) => value / spread), 1]),
  );
  const unscale = (weight, at) => (at < mean.length ? weight / spread : weight);
  return { inputs, encoded: (row) => encode(row.map(unscale), mean) };
}

/**
 * Fits a classifier for `classifier.rs` to `vectors`, whose labels count from 0. `penalty` is the
 * L2 penalty, against the loss summed over all rows.
 */
export function fitClassifier(file, vectors, labels, penalty) {
  const kinds = Math.max(...labels) + 1;
  const { inputs, encoded } = standardize(vectors);
  const train = (some, theirs) => {
    const rows = fit(some, theirs, kinds, penalty);
    return (input) =>
      rows
        .map((row) => dot(row, input))
        .reduce((best, odds, at, all) => (odds > all[best] ? at : best), 0);
  };
  writeFileSync(inJudge(file), Buffer.concat(fit(inputs, labels, kinds, penalty).map(encoded)));
  console.log(
    `${file}: ${labels.length} rows, ${crossValidate(inputs, labels, train)} cross-validated.`,
  );
}

/** The bias, then a weight for each sign. */
function logistic(signs, labels, isBalanced, penalty = 1 / labels.length) {
  const scales = signs[0].map(
    (_, at) => Math.sqrt(sum(signs.map((row) => row[at] ** 2)) / signs.length) || 1,
  );
  const inputs = signs.map((row) => [1, ...row.map((sign, at) => sign / scales[at])]);
  const trues = isBalanced ? sum(labels) : labels.length / 2;
  const counts = [labels.length - trues, trues];
  const weights = inputs[0].map(() => 0);
  for (let step = 0; step < 5000; step++) {
    const gradient = weights.map((weight, at) => (at > 0 ? weight * penalty : 0));
    inputs.forEach((input, at) => {
      const error = 1 / (1 + Math.exp(-dot(weights, input))) - labels[at];
      addScaled(gradient, input, error / (2 * counts[Number(labels[at])]));
    });
    addScaled(weights, gradient, -1);
  }
  return weights.map((weight, at) => weight / (scales[at - 1] ?? 1));
}

/** A heavy penalty shares the weight among signs that say much the same. The sum is then rescaled. */
function evenLogistic(signs, labels, isBalanced, penalty) {
  const means = signs[0].map((_, at) => sum(signs.map((row) => row[at])) / signs.length);
  const centred = signs.map((row) => row.map((sign, at) => sign - means[at]));
  const shares = logistic(centred, labels, isBalanced, penalty).slice(1);
  const [bias, scale] = logistic(
    signs.map((row) => [dot(shares, row)]),
    labels,
    isBalanced,
  );
  return [bias, ...shares.map((share) => share * scale)];
}

/**
 * Fits the weights that `Models::weigh` applies to `signs`. Rows of one group share a fold. With
 * `isBalanced`, the true rows count as much in all as the false ones. `evenness` is the penalty
 * of `evenLogistic`.
 */
export function fitWeights(file, signs, labels, groups, { isBalanced = true, evenness } = {}) {
  const regress = evenness ? evenLogistic : logistic;
  const train = (some, theirs) => {
    const weights = regress(some, theirs, isBalanced, evenness);
    return (row) => dot(weights, [1, ...row]) >= 0;
  };
  const weights = regress(signs, labels, isBalanced, evenness).map((weight) =>
    weight.toFixed(3).replace(/0{1,2}$/, ""),
  );
  writeFileSync(inJudge(file), `[${weights.join(", ")}]\n`);
  console.log(
    `${file}: ${labels.length} rows, ${crossValidate(signs, labels, train, groups)} cross-validated.`,
  );
}
