// A result as a shape, a colour and a word, so that none of the three has to carry it alone.
import type { ComponentChildren, VNode } from "preact";
import type { ComparisonOutcome, KeyResult } from "../../host/wasm/run.js";

export type Tone = "pass" | "fail" | "inconclusive" | "low" | "neutral";

export const CHANGE_TONES: Record<ComparisonOutcome | KeyResult, Tone> = {
  regression: "fail",
  improvement: "pass",
  incomplete: "inconclusive",
  tooFew: "inconclusive",
  noChange: "neutral",
  notCompared: "neutral",
};

const SHAPES: Record<Tone, string> = {
  pass: "M5 8.3l2.1 2.1L11 5.8",
  fail: "M5.6 5.6l4.8 4.8m0-4.8l-4.8 4.8",
  inconclusive: "M8 4.7v3.9m0 2.6v.1",
  low: "M8 4.6v6.6M5.3 8.6L8 11.3l2.7-2.7",
  neutral: "M5.2 8h5.6",
};

/** Leave out `label` where the word stands beside the icon. */
export function StatusIcon({ tone, label }: { tone: Tone; label?: string }): VNode {
  return (
    <svg
      class={`status-icon ${tone}`}
      viewBox="0 0 16 16"
      role="img"
      aria-label={label}
      aria-hidden={!label}
    >
      <circle cx="8" cy="8" r="8" />
      <path d={SHAPES[tone]} />
    </svg>
  );
}

export function Badge(props: { tone?: Tone; children: ComponentChildren }): VNode {
  return <span class={`badge ${props.tone ?? "neutral"}`}>{props.children}</span>;
}
