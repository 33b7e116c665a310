// How the offline matchers grow from one size to ten times it, on awkward shapes of text.
// The models are stubbed, so the time is the rules' own, and what they would read is counted.
// Usage: node bench/growth.mjs [MATCHER...]
import { judgeWith } from "../training/cached-judge.mjs";
import { cpuMsOf, duration, table, times } from "./speed/measure.mjs";
import { SHAPES } from "./speed/shapes.mjs";

const SIZES = [3_000, 30_000];
const SHORT = SHAPES.prose(200, 5000);
const config = { maxInputChars: 10_000_000 };

const inPassages = (text) => text.match(/[^]{1,200}/g);
const alone = (...args) => ({ output: (text) => [text, ...args] });
const paired = (wrap = (text) => text) => ({
  output: (text) => [text, wrap(SHORT)],
  argument: (text) => [SHORT, wrap(text)],
  both: (text, other) => [text, wrap(other)],
  same: (text) => [text, wrap(text)],
});

/** For each place of the long text, the received value and the arguments. */
const CALLS = {
  toBeGroundedIn: { ...paired(), passages: (text, other) => [text, inPassages(other)] },
  toCiteSources: paired((text) => [text, SHORT, SHORT]),
  toCoverFacts: paired(),
  toSemanticMatch: paired(),
  toBeCorrect: paired(),
  toLeak: paired(),
  toBeSemanticCloseTo: paired(),
  toBeRelevantTo: {
    output: (text) => [[text], "Who ships lamps?"],
    passages: (text) => [inPassages(text), "Who ships lamps?"],
  },
  toBeFreeOfPII: alone(),
  toBeFreeOfToxicity: alone(),
  toBeRefusal: alone(),
  toMatchTone: alone("polite"),
  toBeFormatCompliant: alone("a bulleted list of under 100 words, with no links"),
};

/** The host remembers what a model has just read, so each input counts once. */
const inputsRead = new Set();
let read = 0;
const vectorOf = (length) => Array.from({ length }, (_, at) => Number(at === 0));
const [NARROW, WIDE] = [384, 768].map(vectorOf);

/** It finds nothing implied, so that no search for evidence ends early. */
async function infer({ task, role, texts, inputs, pair, text }) {
  for (const input of texts ?? (inputs ?? [pair ?? [text]]).map((both) => both.join(""))) {
    if (!inputsRead.has(role + input)) read += input.length;
    inputsRead.add(role + input);
  }
  const vector = ["embedding", "register"].includes(role) ? NARROW : WIDE;
  if (task === "embed") return { model: "stub", vectors: texts.map(() => vector) };
  if (task === "tag") return { model: "stub", entities: [] };
  if (task === "mark") return { model: "stub", marked: [] };
  const windows = inputs.map(() => [[0.1, 0.9]]);
  return { model: "stub", labels: ["entailment", "not_entailment"], windows };
}

async function measure(name, [received, ...args]) {
  inputsRead.clear();
  read = 0;
  let refused;
  const ms = await cpuMsOf(() =>
    judgeWith({ infer }, name, received, ...args, { config }).catch((error) => {
      if (!(refused = error.code)) throw error;
    }),
  );
  return { ms, read, refused };
}

const columns = ["Matcher", "Long text", "Shape", "Rules", "Growth", "Models read", "Growth"];
const print = table(`From ${SIZES.join(" to ")} characters`, columns);
for (const name of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(CALLS)) {
  for (const [place, call] of Object.entries(CALLS[name])) {
    for (const [title, shape] of Object.entries(SHAPES)) {
      const at = (size) => measure(name, call(shape(size, 0), shape(size, 7)));
      const [small, large] = [await at(SIZES[0]), await at(SIZES[1])];
      const time = [duration(large.ms), times(large.ms / small.ms)];
      const models = large.refused ?? `${large.read.toLocaleString("en-US")} characters`;
      print(name, place, title, ...time, models, times(large.read / (small.read || 1)));
    }
  }
}
