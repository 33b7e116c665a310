// The host's side of the offline judge: runs the model that has the role the core asks for.
import type { Entity, Inference, Inferred, Marked } from "../wasm/core.js";
import type { Job } from "../wasm/inference.js";
import { AdjudgeError, describeError } from "../error.js";
import { catalog, type Entry, namedEmbeddings } from "./catalog.js";
import { givenFolder, load } from "./load.js";
import { Memo } from "./memo.js";
import { findNamed } from "./named.js";
import { type Check, keepQuiet, withPatience } from "./patience.js";
import { type OnProgress, withListener } from "./progress.js";
import { Dropped, room, run } from "./queue.js";
import type { Task } from "./task.js";

const named = new Memo();
const models = new Memo();
const answers = new Memo(32_000_000);

export interface InferOptions {
  modelsDir?: string;
  signal?: AbortSignal;
  onProgress?: OnProgress;
  check?: Check;
}

const entryNamed = (name: string, modelsDir?: string): Promise<Entry> =>
  named.get(JSON.stringify([name, modelsDir]), () => findNamed(name, modelsDir));

/** Those of the model that the user named, which is not loaded for it. */
export async function checksums(name: string, modelsDir?: string): Promise<string | undefined> {
  return JSON.stringify((await entryNamed(name, modelsDir)).repository.files);
}

/** Throws as `infer` would if `modelsDir` lacks one of the models, and loads none. */
export async function requireModels(names: string[], modelsDir: string): Promise<void> {
  for (const { repository } of [...catalog.values(), ...namedEmbeddings]) {
    if (names.includes(repository.name)) await givenFolder(repository, modelsDir);
  }
}

export async function infer(
  request: Inference,
  { modelsDir, signal, onProgress, check }: InferOptions = {},
): Promise<Inferred> {
  const chosen = request.task === "embed" ? request.model : undefined;
  const entry = chosen ? await entryNamed(chosen, modelsDir) : catalog.get(request.role);
  if (!entry) throw new AdjudgeError("model_unavailable", `No model has the role ${request.role}.`);
  const { repository, window } = entry;
  const layers = (request.task === "embed" ? request.layers : undefined) ?? entry.layers;
  const { name } = repository;
  const loaded = await withListener(repository, onProgress, () =>
    models.get(JSON.stringify([name, modelsDir]), () =>
      load(repository, modelsDir ?? undefined).finally(keepQuiet),
    ),
  );
  const supply = (job: Job): Promise<void> =>
    withListener(repository, onProgress, () => loaded.supply(job));

  async function one(task: Task): Promise<unknown> {
    signal?.throwIfAborted();
    // The file's name has the model's checksums, which tell apart two of one name.
    const key = JSON.stringify([loaded.file.name, task]);
    try {
      return await answers.get(key, () => run(loaded, task, { supply, signal, check }));
    } catch (error) {
      // The test that was stopped may be another, which had asked for the same.
      if (error instanceof Dropped) return one(task);
      throw error;
    }
  }

  async function answer<Answer>(inputs: [string, (string | null)?][]): Promise<Answer[]> {
    const results = new Array<Answer>(inputs.length);
    const waiting = inputs.entries();
    let done = 0;
    async function lane(): Promise<void> {
      for (const [at, [first, second]] of waiting) {
        const task = { kind: request.task, first, second, window, layers };
        results[at] = (await one(task)) as Answer;
        done++;
      }
    }
    const progress = (): string => check?.progress || `${done} of ${inputs.length} texts`;
    const lanes = { length: Math.min(room(), inputs.length) };
    await withPatience(check?.began, progress, () => Promise.all(Array.from(lanes, lane)));
    return results;
  }

  try {
    switch (request.task) {
      case "embed":
        return { model: name, vectors: await answer(request.texts.map((text) => [text])) };
      case "classify":
        return {
          model: name,
          labels: loaded.model.labels(),
          windows: await answer(request.inputs),
        };
      case "mark":
        return { model: name, marked: (await answer<Marked[]>([request.pair])).flat() };
      case "tag":
        return { model: name, entities: (await answer<Entity[]>([[request.text]])).flat() };
    }
  } catch (error) {
    if (error instanceof AdjudgeError) {
      if (error.code === "invalid_argument") return { model: name, invalid: error.message };
      throw error;
    }
    const cause = `${name} could not run: ${describeError(error)}.`;
    // To the core, whatever is thrown means that the model is unavailable.
    if (!(error instanceof RangeError)) throw new AdjudgeError("model_unavailable", cause);
    return { model: name, tooLarge: `${cause} Check the text in smaller parts.` };
  }
}
