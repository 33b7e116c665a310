// The host's side of the offline judge: runs the model that has the role the core asks for.
import type { Entity, Inference, Inferred } from "../wasm/core.js";
import type { Job } from "../wasm/inference.js";
import { AdjudgeError, describeError } from "../error.js";
import { catalog, type Entry } from "./catalog.js";
import { load } from "./load.js";
import { Memo } from "./memo.js";
import { findNamed } from "./named.js";
import { type OnProgress, withListener } from "./progress.js";
import { run } from "./run.js";

const named = new Memo();
const models = new Memo();
const answers = new Memo(32_000_000);

export interface InferOptions {
  modelsDir?: string;
  signal?: AbortSignal;
  onProgress?: OnProgress;
}

const entryNamed = (name: string, modelsDir?: string): Promise<Entry> =>
  named.get(JSON.stringify([name, modelsDir]), () => findNamed(name, modelsDir));

/** Those of the model that the user named, which is not loaded for it. */
export async function checksums(name: string, modelsDir?: string): Promise<string | undefined> {
  return JSON.stringify((await entryNamed(name, modelsDir)).repository.files);
}

export async function infer(
  request: Inference,
  { modelsDir, signal, onProgress }: InferOptions = {},
): Promise<Inferred> {
  const chosen = request.task === "embed" ? request.model : undefined;
  const entry = chosen ? await entryNamed(chosen, modelsDir) : catalog.get(request.role);
  if (!entry) throw new AdjudgeError("model_unavailable", `No model has the role ${request.role}.`);
  const { repository, window } = entry;
  const layers = (request.task === "embed" ? request.layers : undefined) ?? entry.layers;
  const { name } = repository;
  const loaded = await withListener(repository, onProgress, () =>
    models.get(JSON.stringify([name, modelsDir]), () => load(repository, modelsDir ?? undefined)),
  );
  // A handle of our own to free. The weights behind it stay loaded.
  const model = loaded.model.limited(window, layers);

  async function complete(job: Job): Promise<unknown> {
    await withListener(repository, onProgress, () => loaded.supply(job));
    return run(job);
  }

  async function answer<Input, Answer>(
    inputs: Input[],
    start: (input: Input) => Job,
  ): Promise<Answer[]> {
    const results: Answer[] = [];
    for (const input of inputs) {
      // Only between inputs: another test may be waiting for the one under way.
      signal?.throwIfAborted();
      const key = JSON.stringify([request.task, request.role, name, layers, input]);
      results.push((await answers.get(key, () => complete(start(input)))) as Answer);
    }
    return results;
  }

  try {
    switch (request.task) {
      case "embed":
        return { model: name, vectors: await answer(request.texts, (text) => model.embed(text)) };
      case "classify":
        return {
          model: name,
          labels: model.labels(),
          windows: await answer(request.inputs, ([first, second]) => model.classify(first, second)),
        };
      case "tag": {
        const found: Entity[][] = await answer([request.text], (text) => model.tag(text));
        return { model: name, entities: found.flat() };
      }
    }
  } catch (error) {
    if (error instanceof AdjudgeError) throw error;
    const cause = `${name} could not run: ${describeError(error)}.`;
    // To the core, whatever is thrown means that the model is unavailable.
    if (!(error instanceof RangeError)) throw new AdjudgeError("model_unavailable", cause);
    return { model: name, tooLarge: `${cause} Check the text in smaller parts.` };
  } finally {
    model.free();
  }
}
