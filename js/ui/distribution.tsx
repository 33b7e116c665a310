// A histogram. It is made of elements and not drawn, so that each bar can be a labelled button.
import type { VNode } from "preact";
import { count, counted, figure } from "./format.js";

export interface Bin {
  from: number;
  to: number;
  count: number;
  /** How many of `count` failed. */
  failed: number;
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

export function Distribution(props: DistributionProps): VNode {
  const { label, bins, noun = "test", selected, onSelect } = props;
  const tallest = Math.max(1, ...bins.map((bin) => bin.count));
  // One failure among thousands must still show.
  const height = (part: number): string => (part ? `max(3px, ${(part / tallest) * 100}%)` : "0");
  const bar = (bin: Bin, index: number): VNode => {
    const failed = bin.failed ? `, ${count(bin.failed)} failed` : "";
    const name = `${figure(bin.from)} to ${figure(bin.to)}: ${counted(bin.count, noun)}${failed}`;
    return (
      <button
        type="button"
        title={name}
        disabled={!onSelect || bin.count === 0}
        aria-pressed={index === selected}
        onClick={() => onSelect?.(index === selected ? undefined : index)}
      >
        <span style={{ height: height(bin.count - bin.failed) }} />
        <span class="fail" style={{ height: height(bin.failed) }} />
      </button>
    );
  };
  return (
    <div class="distribution" role="group" aria-label={label}>
      <div class="bars">{bins.map(bar)}</div>
      <div class="axis" aria-hidden="true">
        <span>{figure(bins[0]?.from)}</span>
        <span>{figure(bins.at(-1)?.to)}</span>
      </div>
    </div>
  );
}
