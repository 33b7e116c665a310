import type { VNode } from "preact";
import type { Verdict } from "../../../host/wasm/core.js";

const FEWEST_STOPS = 20;

interface ThresholdProps {
  verdict: Verdict;
  /** Whether it is a most number of edits, and not a least score. */
  countsEdits: boolean;
  chosen?: number;
  onChange: (threshold: number) => void;
}

export function Threshold({ verdict, countsEdits, chosen, onChange }: ThresholdProps): VNode {
  const value = chosen ?? verdict.threshold;
  const max = countsEdits ? Math.max(FEWEST_STOPS, 2 * (verdict.edits ?? 0), value) : 1;
  return (
    <div class="threshold">
      <label class="label" for="threshold">
        Threshold
      </label>
      <input
        id="threshold"
        type="range"
        min={0}
        max={max}
        step={countsEdits ? 1 : 0.01}
        value={value}
        onInput={(event) => onChange(event.currentTarget.valueAsNumber)}
      />
      <b>{countsEdits ? `≤ ${value}` : value.toFixed(2)}</b>
    </div>
  );
}
