import type { VNode } from "preact";
import { figure, figureBeside } from "./format.js";
import type { Tone } from "./status.js";

interface ScoreBarProps {
  /** From 0 to 1. */
  score: number;
  threshold?: number;
  tone?: Tone;
}

/** A score as a figure and a bar, with a tick at the threshold. */
export function ScoreBar({ score, threshold, tone = "neutral" }: ScoreBarProps): VNode {
  const along = (value: number): string => `${Math.min(Math.max(value, 0), 1) * 100}%`;
  return (
    <span class={`score-bar ${tone}`}>
      <b>{threshold === undefined ? figure(score) : figureBeside(score, threshold)}</b>
      <span class="track" aria-hidden="true">
        <span class="fill" style={{ width: along(score) }} />
        {threshold !== undefined && <span class="tick" style={{ left: along(threshold) }} />}
      </span>
    </span>
  );
}
