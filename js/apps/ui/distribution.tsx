// A histogram. It is made of elements and not drawn, so that each bar can be a labelled button.
import type { VNode } from "preact";
import { count, counted, measure, measureBeside } from "./format.js";

export interface Bin {
  from: number;
  to: number;
  count: number;
  /** How many of `count` failed. */
  failed: number;
  /** How many of the others have a low score. */
  low?: number;
}

interface DistributionProps {
  /** What is distributed, for screen readers. */
  label: string;
  bins: Bin[];
  /** What is counted. */
  noun?: string;
  selected?: number;
  /** Called with no index when the selected bar is pressed again. */
  onSelect?: (index?: number) => void;
}

/** The bars are one stop for Tab, and the arrow keys move between them. */
function step(event: KeyboardEvent): void {
  const bar = event.target as HTMLButtonElement;
  const bars = [...(bar.parentElement?.querySelectorAll<HTMLElement>(":enabled") ?? [])];
  const move = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  if (!move) return;
  event.preventDefault();
  bars[bars.indexOf(bar) + move]?.focus();
}

export function Distribution(props: DistributionProps): VNode {
  const { label, bins, noun = "test", selected, onSelect } = props;
  const tallest = Math.max(1, ...bins.map((bin) => bin.count));
  // One failure among thousands must still show.
  const height = (part: number): string => (part ? `max(3px, ${(part / tallest) * 100}%)` : "0");
  const stop = bins[selected ?? -1]?.count ? selected : bins.findIndex((bin) => bin.count > 0);
  const bar = (bin: Bin, index: number): VNode => {
    const failed = bin.failed ? `, ${count(bin.failed)} failed` : "";
    const { low = 0 } = bin;
    const lows = low ? `, ${count(low)} with a low score` : "";
    const name = `${measureBeside(bin.from, bin.to)} to ${measure(bin.to)}: ${counted(bin.count, noun)}${failed}${lows}`;
    return (
      <button
        type="button"
        title={name}
        aria-label={name}
        tabIndex={index === stop ? 0 : -1}
        onKeyDown={step}
        disabled={!onSelect || bin.count === 0}
        aria-pressed={index === selected}
        onClick={() => onSelect?.(index === selected ? undefined : index)}
      >
        <span style={{ height: height(bin.count - bin.failed - low) }} />
        <span class="low" style={{ height: height(low) }} />
        <span class="fail" style={{ height: height(bin.failed) }} />
      </button>
    );
  };
  return (
    <div class="distribution" role="toolbar" aria-label={label}>
      <div class="bars">{bins.map(bar)}</div>
      <div class="axis" aria-hidden="true">
        <span>{measureBeside(bins[0]?.from, bins.at(-1)?.to)}</span>
        <span>{measure(bins.at(-1)?.to)}</span>
      </div>
    </div>
  );
}
