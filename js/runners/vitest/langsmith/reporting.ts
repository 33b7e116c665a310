// The reporter's part in sync. Workers do the uploading, since a user's `Client` and the
// unredacted examples exist only there.
import type { Vitest } from "vitest/node";
import { Snapshots } from "../../../record/snapshot.js";
import { type ReporterOptions, runCore } from "../../../host/wasm/run.js";
import { EXPERIMENT_TOPIC, Journal } from "../../../uploads/langsmith/journal.js";
import { environment, PROVIDED, type Settings } from "../../../uploads/langsmith/settings.js";

const MAX_EXPERIMENTS = 5;

/** Each suite is an experiment, so there may be hundreds. Every warning is kept. */
function shortened(said: Map<string, string>): string[] {
  const [links, warnings]: [string[], string[]] = [[], []];
  for (const [topic, line] of said)
    (topic.startsWith(EXPERIMENT_TOPIC) ? links : warnings).push(line);
  const more = links.splice(MAX_EXPERIMENTS).length;
  return [...links, ...(more > 0 ? [`and ${more} more`] : []), ...warnings];
}

/** Call it before a run's workers start. What it returns gives the summary's lines afterwards. */
export function startSync(vitest: Vitest, runId: string, options: ReporterOptions): () => string[] {
  const { langsmith, projectName, datasetPrefix } = options;
  // What a worker is given must survive cloning.
  const metadata = new Snapshots().take(options.metadata) as Settings["metadata"];
  const settings: Settings = { runId, langsmith, projectName, datasetPrefix, metadata };
  vitest.provide(PROVIDED as never, settings as never);
  return () => {
    const journal = new Journal(runId);
    const lines = shortened(journal.read());
    journal.remove();
    if (lines.length > 0) return lines;
    const env = { ...environment(), ...vitest.config.env };
    const hint = runCore().langsmithHint({ env, langsmith, projectName, datasetPrefix });
    return hint ? [hint] : [];
  };
}
