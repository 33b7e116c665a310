// Runs a matcher over labelled examples, by the path that a test takes.
import { AdjudgeError, rethrow } from "../../../host/error.js";
import { evaluate } from "../../../assert/evaluate.js";
import { redactTexts } from "../../../assert/redact.js";
import { toText } from "../../../assert/values.js";
import { type Calibration, type Trial, runCore } from "../../../host/wasm/run.js";
import type { Example, Examples } from "./examples.js";

export interface JudgingOptions {
  /** The matcher's options. */
  options?: object;
  concurrency?: number;
  /** How many disagreements the report lists. */
  worst?: number;
  onTrial?: (trial: Trial, example: Example) => void;
}

export interface Judged {
  figures: Calibration;
  report: string;
  /** Why some rows were never judged. */
  stopped: string | undefined;
}

async function judgeOne(
  { name, matcher }: Examples,
  { line, label, output, args }: Example,
  options: object | undefined,
  signal: AbortSignal,
): Promise<Trial> {
  const call = { name, matcher, received: output, args: [...args, options], negated: false };
  try {
    return await evaluate(call, { title: `line ${line}`, signal }, (evaluation) => {
      const judged = evaluation.read?.output ?? toText(output, "output");
      const [shown = ""] = redactTexts([judged], { found: evaluation.private });
      return { line, matcher: name, label, output: shown, verdict: evaluation.verdict };
    });
  } catch (error) {
    if (!(error instanceof AdjudgeError)) throw error;
    const { code, message, spent } = error;
    return { line, matcher: name, label, output: "", error: { code, message }, spent };
  }
}

export async function judgeExamples(
  set: Examples,
  { options, concurrency = 4, worst = 5, onTrial }: JudgingOptions = {},
): Promise<Judged> {
  const trials = new (runCore().Trials)();
  const stop = new AbortController();
  const queue = set.examples.toReversed();
  let stopped: string | undefined;

  async function step(): Promise<void> {
    const example = queue.pop();
    if (!example) return;
    const trial = await judgeOne(set, example, options, stop.signal);
    if (stop.signal.aborted) return;
    stopped = trials.add(trial) ?? undefined;
    if (stopped === undefined) onTrial?.(trial, example);
    else stop.abort();
  }
  async function work(): Promise<void> {
    while (queue.length > 0 && !stop.signal.aborted) await step();
  }

  try {
    // The first row goes alone, so that a bad key costs one request.
    await step();
    await Promise.all(Array.from({ length: Math.min(concurrency, queue.length) }, work));
    return { figures: trials.figures(), report: trials.describe(worst), stopped };
  } catch (thrown) {
    rethrow(thrown);
  } finally {
    stop.abort();
    trials.free();
  }
}
