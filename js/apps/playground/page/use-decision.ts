// Keeps a decision up to date with the form. Work on outdated texts is stopped. `.not` and the
// threshold only change how the answers are read, so work goes on through those.
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { ModelProgress } from "../../../host/wasm/core.js";
import { type Draft, toAssertion } from "./assertion.js";
import { decide, type Decision, failure, forgetInferences } from "./decide.js";
import type { Form } from "./forms.js";
import { type Judge, missingSetting } from "./judges.js";
import { stopLoading } from "./models.js";

/** A pause in typing, after which a model is worth running. */
const PAUSE_MS = 200;
/** For this long an outdated verdict stays up, so that a quick one doesn't flicker. */
const SLOW_MS = 300;

export interface LiveDecision {
  /** The latest for this matcher, which may be outdated for a moment while `busy`. */
  decision?: Decision;
  busy: boolean;
  /** Downloads go on when the visitor turns to another matcher. */
  loading: ModelProgress[];
  /** Decides again. With `ask`, the hosted judge is sent the texts. */
  again: (ask: boolean) => void;
  /** Stops the check, and any download. */
  cancel: () => void;
}

export function useDecision(form: Form, draft: Draft, judge: Judge): LiveDecision {
  const [latest, setLatest] = useState<{ form: Form; judge: Judge; decision: Decision }>();
  const [busy, setBusy] = useState(true);
  const [loading, setLoading] = useState<Record<string, ModelProgress | undefined>>({});
  /** Set from a change of the texts until their decision. */
  const running = useRef<AbortController | undefined>(undefined);
  const newest = useRef(draft);
  newest.current = draft;

  function onLoading(model: string, progress: ModelProgress | undefined): void {
    setLoading((all) => (all[model] === progress ? all : { ...all, [model]: progress }));
  }

  function stop(): void {
    running.current?.abort();
    running.current = undefined;
  }

  function show(decision: Decision): void {
    stop();
    setLatest({ form, judge, decision });
    setBusy(false);
  }

  async function run(ask: boolean, signal: AbortSignal): Promise<void> {
    const asked = newest.current;
    let decision: Decision = {};
    try {
      const circumstances = { judge, ask, signal, onLoading };
      if (!missingSetting(judge)) decision = await decide(toAssertion(form, asked), circumstances);
    } catch (error) {
      decision = failure(error);
    }
    if (signal.aborted) return;
    if (asked !== newest.current && decision.evaluation) return run(false, signal);
    show(decision);
  }

  function start({ ask = false, pauseMs = 0, hidesOutdated = true }): void {
    stop();
    const { signal } = (running.current = new AbortController());
    const after = (ms: number, action: () => void): void =>
      void setTimeout(() => signal.aborted || action(), ms);
    setBusy(true);
    after(pauseMs, () => void run(ask, signal));
    if (hidesOutdated) after(pauseMs + SLOW_MS, () => setLatest(undefined));
  }

  // With the render and not after it, or it could stop a question asked in between.
  useLayoutEffect(() => {
    forgetInferences();
    start({ pauseMs: latest?.form === form && !form.matcher.sync ? PAUSE_MS : 0 });
    return stop;
  }, [form, draft.texts, judge]);

  useLayoutEffect(() => {
    if (!running.current && !latest?.decision.cancelled) start({ hidesOutdated: false });
  }, [draft.negated, draft.threshold]);

  const isCurrent = latest?.form === form && latest.judge.kind === judge.kind;
  const downloads = Object.values(loading).flatMap((progress) => progress ?? []);
  return {
    decision: isCurrent ? latest.decision : undefined,
    busy,
    loading: downloads,
    again(ask) {
      setLatest(undefined);
      start({ ask });
    },
    cancel() {
      if (running.current) show({ cancelled: true });
      if (downloads.length > 0) stopLoading(downloads.map(({ model }) => model));
      setLoading({});
    },
  };
}
