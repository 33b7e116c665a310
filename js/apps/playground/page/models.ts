// Which of the offline judge's models the page may load, and from where.
import type { Role } from "../../../host/wasm/core.js";
import { CacheFolder } from "../../../host/models/browser/folders.js";
import { stopWorker } from "../../../host/models/browser/index.js";
import { catalog, downloadSize } from "../../../host/models/catalog.js";
import type { ModelSource, ModelSources } from "../sources.js";

export interface Model extends ModelSource {
  name: string;
  bytes: number;
}

const sources = JSON.parse(
  document.getElementById("model-sources")?.textContent ?? "{}",
) as ModelSources;

const allowed = new Map<string, boolean>();

export function modelFor(role: Role): Model {
  const { repository } = catalog.get(role)!;
  return { name: repository.name, bytes: downloadSize(repository), ...sources[repository.name]! };
}

export function allow(...models: Model[]): void {
  for (const { name } of models) allowed.set(name, true);
}

/** So that after a failed download, typing does not start it again. */
export function disallow({ name }: Model): void {
  allowed.set(name, false);
}

/** They are offered again when a check needs them. */
export function stopLoading(names: string[]): void {
  for (const name of names) allowed.set(name, false);
  stopWorker("The download was cancelled.");
}

/** Whether the visitor asked for it, or the browser has it from an earlier visit. */
export async function mayLoad(model: Model): Promise<boolean> {
  if (!allowed.has(model.name) && (await new CacheFolder().size(model.prepared))) allow(model);
  return allowed.get(model.name) ?? false;
}

/** The models of `roles` that need the visitor's leave, each once. */
export async function stillWanted(roles: Role[]): Promise<Model[]> {
  const wanted = new Map<string, Model>();
  for (const model of roles.map(modelFor)) {
    if (!(await mayLoad(model))) wanted.set(model.name, model);
  }
  return [...wanted.values()];
}
