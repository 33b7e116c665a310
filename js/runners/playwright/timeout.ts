// Stops a test's clock while it waits for a judge, a model's download or a streamed answer. Each
// of those has a time limit of its own.
import type { TestInfo } from "@playwright/test";
import { clock } from "../../host/natives.js";
import { currentSlot, type TimeSlot } from "./internals.js";

/** Playwright 1.40 cannot turn a timeout back on, so a paused one is only pushed far away. */
const FAR_MS = 1e9;

const pauses = new WeakMap<TimeSlot, { count: number; resume: () => void }>();

function stopClock(info: TestInfo, slot: TimeSlot): () => void {
  const [limit, since] = [slot.timeout, clock.now()];
  if (limit === 0 || limit >= FAR_MS) return () => {};
  info.setTimeout(FAR_MS);
  return () => {
    // The test has set a timeout of its own meanwhile.
    if (slot.timeout < FAR_MS) return;
    const extended = limit + Math.ceil(clock.now() - since);
    if ((currentSlot(info) ?? info) === slot) info.setTimeout(extended);
    else if (slot !== info) slot.timeout = extended;
  };
}

export function pauseTimeoutDuring(info: TestInfo, work: Promise<unknown>): void {
  const slot = currentSlot(info) ?? info;
  const pause = pauses.get(slot) ?? { count: 0, resume: stopClock(info, slot) };
  pauses.set(slot, pause);
  pause.count++;
  const end = (): void => {
    if (--pause.count > 0) return;
    pauses.delete(slot);
    pause.resume();
  };
  work.then(end, end);
}
