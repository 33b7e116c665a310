// A test that fails early never names its secret to `toLeak`, but a later test of its file may.
import type { RunnerTestCase } from "vitest";
import { shared } from "../../host/shared.js";
import type { TestRecorder } from "../../record/recorder.js";
import { resend } from "./internals.js";

const failed = shared("vitest.failed", () => new Map<RunnerTestCase, TestRecorder>());

export function noteFailed(task: RunnerTestCase, recorder: TestRecorder): void {
  failed.set(task, recorder);
}

/** For the end of a file. Reporters read the records at the end of the run. */
export async function redactFailedAgain(): Promise<void> {
  const changed = [...failed].filter(([task, recorder]) => {
    const known = recorder.privacy.size;
    Object.assign(task.meta, { adjudge: recorder.redacted() });
    return recorder.privacy.size > known;
  });
  failed.clear();
  if (changed.length > 0) await resend(changed.map(([task]) => task));
}
