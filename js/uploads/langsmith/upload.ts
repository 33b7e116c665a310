// Sends a file's finished tests: examples first, then runs, then the feedback on them.
import { type Example, runCore } from "../../host/wasm/run.js";
import type { Destination, Experiment } from "./destination.js";

export interface FinishedTest {
  experiment(): Promise<Experiment | undefined>;
  example(experiment: Experiment): Example;
  results(exampleId: string): object[];
}

/** Bounds the payloads held in memory. */
const TESTS_AT_ONCE = 100;

async function uploadSome(
  destination: Destination,
  experiment: Experiment,
  tests: FinishedTest[],
): Promise<void> {
  const { api, switches } = destination;
  const results: object[] = [];
  await destination.each(tests, async (test) => {
    const example = test.example(experiment);
    if (await destination.store(example)) results.push(...test.results(example.id));
  });
  const { batches, feedback } = runCore().langsmithUpload(results, experiment, switches);
  for (const body of batches) await destination.attempt(() => api.sendRuns(body));
  await destination.each(feedback, (body) => api.sendFeedback(body));
  await destination.attempt(() => api.flush());
}

export async function upload(destination: Destination, tests: FinishedTest[]): Promise<void> {
  const groups = new Map<Experiment, FinishedTest[]>();
  for (const test of tests) {
    const experiment = await destination.attempt(() => test.experiment());
    if (!experiment) continue;
    if (!groups.has(experiment)) groups.set(experiment, []);
    groups.get(experiment)?.push(test);
  }
  for (const [experiment, group] of groups) {
    while (group.length > 0) {
      const some = group.splice(0, TESTS_AT_ONCE);
      await destination.attempt(() => uploadSome(destination, experiment, some));
    }
  }
}
