// Tries each source of a file in turn, and all of them again after a wait.
import { AdjudgeError } from "../error.js";
import { clock, sleep } from "../natives.js";
import { compile, downloadWait, rateLimitWait } from "../wasm/inference.js";
import { DownloadError } from "./download.js";
import type { Source } from "./hub.js";

type Save = (source: Source) => Promise<void>;

async function firstThatServes(sources: Source[], save: Save): Promise<Source> {
  const failures: DownloadError[] = [];
  for (const source of sources) {
    try {
      await save(source);
      return source;
    } catch (error) {
      if (!(error instanceof DownloadError) || /limited|stalled/.test(error.fault)) throw error;
      failures.push(error);
    }
  }
  const message = failures.map((failure) => failure.message).join(", and ");
  const isFinal = failures.every(({ fault }) => fault === "refused");
  throw new DownloadError(message, isFinal ? "refused" : "failed");
}

/** Resolves to the source that served. */
export async function trySources(
  sources: Source[],
  save: Save,
  onRateLimit: (waitMs: number) => void,
): Promise<Source> {
  let [failures, limits, limitedMs] = [0, 0, 0];
  for (;;) {
    try {
      return await firstThatServes(sources, save);
    } catch (error) {
      const { fault, headers } = error as Partial<DownloadError>;
      if (error instanceof AdjudgeError || fault === "refused") throw error;
      await compile();
      const [retryAfter, rateLimit] = ["retry-after", "ratelimit"].map((name) =>
        headers?.get(name),
      );
      const now = clock.sinceEpoch();
      const waitMs =
        fault === "limited"
          ? rateLimitWait(limits++, limitedMs, retryAfter, rateLimit, now)
          : downloadWait(failures++);
      if (waitMs === undefined) throw error;
      if (fault === "limited") {
        limitedMs += waitMs;
        onRateLimit(waitMs);
      }
      await sleep(waitMs);
    }
  }
}
