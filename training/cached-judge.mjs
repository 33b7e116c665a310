// The offline judge with its models' answers kept on disk, so that a refit takes seconds.
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { compile } from "../scripts/build/compile.mjs";

const engine = await import(pathToFileURL(await compile(join(import.meta.dirname, "engine.ts"))));
export const { catalog } = engine;
export const cacheFolder =
  process.env.ADJUDGE_FIT_CACHE ?? join(import.meta.dirname, "../target/fit-cache");
mkdirSync(cacheFolder, { recursive: true });

// A key in the shell would swap the offline judge for a paid one.
for (const name of Object.keys(process.env))
  if (/^(OPENAI|ANTHROPIC)_/.test(name)) delete process.env[name];

const sha256 = (data) => createHash("sha256").update(data).digest("hex");
const adapter = sha256(
  readFileSync(join(import.meta.dirname, "../crates/inference/src/adapter.bin")),
);

async function inferOnce({ role, ...request }) {
  const key = [catalog.get(role), request, ...(request.task === "mark" ? [adapter] : [])];
  const file = join(cacheFolder, sha256(JSON.stringify(key)));
  if (!existsSync(file)) {
    writeFileSync(
      `${file}.${process.pid}`,
      JSON.stringify(await engine.infer({ role, ...request })),
    );
    renameSync(`${file}.${process.pid}`, file);
  }
  return JSON.parse(readFileSync(file, "utf8"));
}

/** Each input is kept on its own, so that a change to one leaves the others' answers good. */
async function infer(request) {
  const [inputs, answers] = request.task === "embed" ? ["texts", "vectors"] : ["inputs", "windows"];
  if (["mark", "tag"].includes(request.task)) return inferOnce(request);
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
    // Doubt of no word, and mild enough that the claim is read again with more evidence.
    const marked = [{ starts: [Buffer.byteLength(request.pair[1])], marks: [-2] }];
    return Promise.resolve({ model: "none", marked });
  }
  return { ...(await judgeBy(skip, ...call)), pairs };
}
