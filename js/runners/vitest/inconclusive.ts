// Shows an inconclusive in Vitest's own results: as an annotation, which JUnit writes as a property.
import type { RunnerTestCase } from "vitest";
import { shared } from "../../host/shared.js";
import { annotate } from "./internals.js";

const said = shared("vitest.annotations", () => new WeakMap<RunnerTestCase, Set<string>>());

export async function markInconclusive(task: RunnerTestCase, message: string): Promise<void> {
  const messages = said.get(task) ?? new Set();
  if (messages.has(message)) return;
  said.set(task, messages.add(message));
  // A custom runner may have no annotations. The warning and the count remain.
  await annotate(task, message, "inconclusive").catch(() => {});
}
