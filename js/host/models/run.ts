// Runs inference in slices, so that timers and the test runner's messages keep flowing.
import type { Job } from "../wasm/inference.js";
import { clock, nextTurn } from "../natives.js";

const SLICE_MS = 10;

let sliceEnd = 0;
let lastInLine: Promise<void> = Promise.resolve();

export async function run(job: Job): Promise<unknown> {
  do {
    if (clock.now() >= sliceEnd) {
      // In line, so that each turn of the event loop serves one job however many are waiting.
      await (lastInLine = lastInLine.then(nextTurn));
      sliceEnd = clock.now() + SLICE_MS;
    }
  } while (job.step());
  return job.finish();
}
