// Keeps a decision up to date with the form. Work on an outdated form is stopped.
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { ModelProgress } from "../../../host/wasm/core.js";
import { type Draft, toAssertion } from "./assertion.js";
import { decide, type Decision, failure } from "./decide.js";
import type { Form } from "./forms.js";
import { type Judge, missingSetting } from "./judges.js";

/** A pause in typing, after which a model is worth running. */
const PAUSE_MS = 200;

export interface LiveDecision {
  /** The latest for this matcher, which may be outdated while `busy`. */
  decision?: Decision;
  busy: boolean;
  /** Downloads go on when the visitor turns to another matcher. */
  loading: ModelProgress[];
  /** Decides again. With `ask`, the hosted judge is sent the texts. */
  again: (ask: boolean) => void;
}

export function useDecision(form: Form, draft: Draft, judge: Judge): LiveDecision {
  const [latest, setLatest] = useState<{ form: Form; judge: Judge; decision: Decision }>();
  const [busy, setBusy] = useState(true);
  const [loading, setLoading] = useState<Record<string, ModelProgress | undefined>>({});
  const running = useRef<AbortController | undefined>(undefined);
  const lastTexts = useRef(draft.texts);

  function onLoading(model: string, progress: ModelProgress | undefined): void {
    setLoading((all) => (all[model] === progress ? all : { ...all, [model]: progress }));
  }

  async function run(ask: boolean): Promise<void> {
    running.current?.abort();
    const { signal } = (running.current = new AbortController());
    setBusy(true);
    let decision: Decision = {};
    try {
      const circumstances = { judge, ask, signal, onLoading };
      if (!missingSetting(judge)) decision = await decide(toAssertion(form, draft), circumstances);
    } catch (error) {
      decision = failure(error);
    }
    if (signal.aborted) return;
    setLatest({ form, judge, decision });
    setBusy(false);
  }

  // With the render and not after it, or it could stop a question asked in between.
  useLayoutEffect(() => {
    const typed = latest?.form === form && lastTexts.current !== draft.texts;
    lastTexts.current = draft.texts;
    setBusy(true);
    const timer = setTimeout(() => void run(false), typed && !form.matcher.sync ? PAUSE_MS : 0);
    return () => {
      clearTimeout(timer);
      running.current?.abort();
    };
  }, [form, draft, judge]);

  const isCurrent = latest?.form === form && latest.judge.kind === judge.kind;
  return {
    decision: isCurrent ? latest.decision : undefined,
    busy,
    loading: Object.values(loading).flatMap((progress) => progress ?? []),
    again(ask) {
      setLatest(undefined);
      void run(ask);
    },
  };
}
