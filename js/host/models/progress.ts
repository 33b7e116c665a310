// Tells whoever is waiting for a model how its loading goes. Many checks may share one load.
import type { ModelProgress } from "../wasm/core.js";
import { describeError } from "../error.js";
import { warn } from "../warn.js";
import { downloadSize, type Repository } from "./catalog.js";

export type OnProgress = (progress: ModelProgress) => void;

const waiting = new Set<{ model: string; onProgress: OnProgress }>();

export async function withListener<T>(
  { name }: Repository,
  onProgress: OnProgress | undefined,
  work: () => Promise<T>,
): Promise<T> {
  if (!onProgress) return work();
  const listener = { model: name, onProgress };
  waiting.add(listener);
  try {
    return await work();
  } finally {
    waiting.delete(listener);
  }
}

/** Each once, however many checks it was given to. */
export function listenersOf({ name }: Repository): Set<OnProgress> {
  const listeners = [...waiting].filter(({ model }) => model === name);
  return new Set(listeners.map(({ onProgress }) => onProgress));
}

export function announce(
  repository: Repository,
  stage: ModelProgress["stage"],
  loadedBytes = downloadSize(repository),
  totalBytes = downloadSize(repository),
): void {
  const progress = { model: repository.name, stage, loadedBytes, totalBytes };
  for (const onProgress of listenersOf(repository)) tell(onProgress, progress);
}

/** A broken progress bar should not cost the download. */
export function tell(onProgress: OnProgress, progress: ModelProgress): void {
  try {
    onProgress(progress);
  } catch (error) {
    warn(`adjudge: \`onProgress\` failed: ${describeError(error)}`);
  }
}
