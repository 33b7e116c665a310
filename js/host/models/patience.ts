// Says how far a long check has got, so that it is not taken for one that hangs.
import { platform } from "#platform";
import { clearTimeout, clock, setTimeout } from "../natives.js";

const LINE_EVERY_MS = 10_000;

export interface Check {
  /** Milliseconds since 1970, so that a page and its worker agree. */
  began: number;
  /** Such as "3 of 80 claims", or empty. */
  progress: string;
}

let quietUntil = 0;

/** For when something else has just shown that the process is alive, such as a download. */
export function keepQuiet(): void {
  quietUntil = clock.sinceEpoch() + LINE_EVERY_MS;
}

/** However many checks are waiting, the process prints one line at a time. */
export async function withPatience<T>(
  began = clock.sinceEpoch(),
  progress: () => string,
  work: () => Promise<T>,
): Promise<T> {
  const due = (): number => Math.max(quietUntil, began + LINE_EVERY_MS) - clock.sinceEpoch();
  function speak(): void {
    if (due() <= 0) {
      const seconds = Math.round((clock.sinceEpoch() - began) / 1_000);
      platform.report(`an offline check is still running after ${seconds} s: ${progress()}`);
      keepQuiet();
    }
    timer = setTimeout(speak, due());
  }
  let timer = setTimeout(speak, Math.max(0, due()));
  try {
    return await work();
  } finally {
    clearTimeout(timer);
  }
}
