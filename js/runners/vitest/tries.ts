// What the tries of one repeat of a test have in common.
import type { RunnerTestCase } from "vitest";
import type { Failure } from "../../assert/failures.js";
import { shared } from "../../host/shared.js";

export interface Tries {
  repeat: number;
  failures: Failure[];
  /** The message of a `minPassRate` that one of them missed. */
  missedRate?: string;
  /** The latest one, and the key of its tallies. */
  last?: { retry: number; key: object };
}

const tries = shared("vitest.tries", () => new WeakMap<RunnerTestCase, Tries>());

/** Vitest counts a repeat only once `aroundEach` has begun, so this is asked for as late as can be. */
export function triesOf(task: RunnerTestCase): Tries {
  const [repeat, known] = [task.result?.repeatCount ?? 0, tries.get(task)];
  if (known?.repeat === repeat) return known;
  const fresh = { repeat, failures: [] };
  tries.set(task, fresh);
  return fresh;
}
