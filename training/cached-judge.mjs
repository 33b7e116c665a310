// The offline judge with its models' answers kept on disk, so that a refit takes seconds.
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { compile } from "../scripts/build/compile.mjs";
import { dot } from "./fitting.mjs";

const engine = await import(pathToFileURL(await compile(join(import.meta.dirname, "engine.ts"))));
const folder = process.env.ADJUDGE_FIT_CACHE ?? join(import.meta.dirname, "../target/fit-cache");
mkdirSync(folder, { recursive: true });

// A key in the shell would swap the offline judge for a paid one.
for (const name of Object.keys(process.env))
  if (/^(OPENAI|ANTHROPIC)_/.test(name)) delete process.env[name];

/** A claim has tens of thousands of states, each of which would take 18 digits. */
const shortenStates = (key, value) =>
  key === "marks" ? value.map((row) => row.map((it) => Math.round(it * 100) / 100)) : value;

async function inferOnce({ role, ...request }) {
  const key = JSON.stringify([engine.catalog.get(role), request]);
  const file = join(folder, createHash("sha256").update(key).digest("hex"));
  if (!existsSync(file)) {
    writeFileSync(
      `${file}.${process.pid}`,
      JSON.stringify(await engine.infer({ role, ...request }), shortenStates),
    );
    renameSync(`${file}.${process.pid}`, file);
  }
  return JSON.parse(readFileSync(file, "utf8"));
}

/** The states are kept, not what a probe makes of them, so that they outlast its refit. */
async function mark({ role, pair, probe }) {
  const answer = await inferOnce({ task: "mark", role, pair, probe: [] });
  const read = (states) => (probe.length > 0 ? [dot(states, probe)] : states);
  const marked = answer.marked?.map((window) => ({ ...window, marks: window.marks.map(read) }));
  return { ...answer, marked };
}

/** Each input is kept on its own, so that a change to one leaves the others' answers good. */
async function infer(request) {
  const [inputs, answers] = request.task === "embed" ? ["texts", "vectors"] : ["inputs", "windows"];
  if (request.task === "mark") return mark(request);
  if (request.task === "tag") return inferOnce(request);
  const each = [];
  for (const input of request[inputs])
    each.push(await inferOnce({ ...request, [inputs]: [input] }));
  return (
    each.find(({ tooLarge }) => tooLarge) ?? {
      ...each[0],
      [answers]: each.flatMap((one) => one[answers]),
    }
  );
}

export async function embed(role, layers, texts) {
  return (await infer({ task: "embed", model: null, layers, texts, role })).vectors;
}

/** The verdict of a matcher, with `parts` in place of the host's own. */
export async function judgeWith(parts, name, received, ...args) {
  // A replayed verdict asks no model and weighs nothing.
  const scope = { configs: [{ cache: false }], adaptHost: (host) => ({ ...host, ...parts }) };
  const call = { name, matcher: engine.matchers[name], received, args, negated: false };
  return engine.evaluate(call, scope, ({ verdict }) => verdict);
}

/** Each token of a pair's second text: where its word starts, and its states. */
export async function statesOf(pair) {
  return (await infer({ task: "mark", role: "entailment", pair, probe: [] })).marked[0];
}

async function judgeBy(infer, ...call) {
  const weighed = [];
  const showSigns = (subject, signs) => weighed.push({ subject, signs: [...signs] });
  return { verdict: await judgeWith({ infer, showSigns }, ...call), weighed };
}

/** The verdict of a matcher, and what `Models::weigh` was given on the way. */
export const judge = (...call) => judgeBy(infer, ...call);

/** The same with no claim read against its evidence, and the pairs that would have been. */
export async function judgeUnread(...call) {
  const pairs = [];
  function skip(request) {
    if (request.task !== "mark") return infer(request);
    pairs.push(request.pair);
    return Promise.resolve({ model: "none" });
  }
  return { ...(await judgeBy(skip, ...call)), pairs };
}
