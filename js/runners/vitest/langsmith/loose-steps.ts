// Steps that belong to no uploaded sample: those of a plain test, a hook or an evaluator. Left to
// itself, `traceable` would send them unredacted.
import type { Privacy } from "../../../assert/privacy.js";
import { runCore } from "../../../host/wasm/run.js";
import { keysOf } from "../../../uploads/langsmith/client.js";
import type { Destination } from "../../../uploads/langsmith/destination.js";
import type { Step } from "../../../uploads/langsmith/trace.js";

export interface LooseSteps {
  /** Stands for one attempt at the test. */
  root: Step;
  privacy: Privacy;
  input: unknown;
}

export function hasSteps({ root }: LooseSteps): boolean {
  return [...root.client.runs.keys()].some((id) => id !== root.id);
}

export async function uploadLoose(destination: Destination, loose: LooseSteps): Promise<void> {
  const { root, privacy, input } = loose;
  const { client, project_name: project } = root.client.asked;
  privacy.learn({ keys: keysOf(client) });
  await root.patchRun();
  const runs = root.client.redacted(privacy, input);
  const own = { ...runs.find(({ id }) => id === root.id), inputs: {} };
  const steps = runs.filter(({ id }) => id !== root.id);
  for (const body of runCore().langsmithLooseSteps(own, steps, project, destination.switches)) {
    await destination.api.sendRuns(body);
  }
}
