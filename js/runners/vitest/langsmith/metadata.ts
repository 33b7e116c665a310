// A test's `testMetadata` holds LangSmith's ids, so its experiment must exist before it starts.
import type { RunnerTestCase } from "vitest";
import { tracking } from "./observer.js";
import type { LangSmithJestlikeTestMetadata } from "./types.js";

type Tracking = Omit<LangSmithJestlikeTestMetadata, "repetition" | "split">;

const known = new WeakMap<object, Omit<Tracking, "testTrackingEnabled">>();

/** Only the first test of a dataset in each file waits for a reply. */
export async function openExperiment(task: RunnerTestCase): Promise<void> {
  const test = tracking(task);
  await test?.destination.attempt(async () => {
    const experiment = await test.experiment();
    if (!experiment) return;
    const { id: experimentId, datasetId } = experiment;
    known.set(task, { experimentId, datasetId, exampleId: test.example(experiment).id });
  });
}

export function trackingOf(task: RunnerTestCase): Tracking {
  return { ...known.get(task), testTrackingEnabled: tracking(task) !== undefined };
}
