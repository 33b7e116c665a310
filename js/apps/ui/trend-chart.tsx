// Lines over time. The arrow keys move along them, and the legend reads out the values.
import type { VNode } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import uPlot from "uplot";
import { EmptyState } from "./blocks.js";
import { dateTime, figure, NONE } from "./format.js";
import { Text } from "./text.js";

const HEIGHT = 190;
const COLOURS = 6;
const DAY_MS = 86_400_000;

export interface Series {
  label: string;
  /** One for each time. The line passes over a null. */
  values: (number | null)[];
}

export interface TrendChartProps {
  label: string;
  /** Milliseconds since 1970, ascending. */
  times: number[];
  series: Series[];
  format?: (value: number) => string;
  formatTime?: (time: number) => string;
  /** The top of the scale. Default: above the greatest value. */
  max?: number;
  /** Called on a click or Enter, with an index into `times`. */
  onOpen?: (index: number) => void;
}

const colourOf = (series: number): string => `var(--series-${(series % COLOURS) + 1})`;

function draw(
  element: HTMLElement,
  { times, series, format = figure, max }: TrendChartProps,
  onCursor: (index?: number) => void,
): uPlot {
  // A canvas knows nothing of themes, so each colour is resolved whenever it is drawn.
  const themed = (colour: string) => (): string => {
    element.style.color = colour;
    return getComputedStyle(element).color;
  };
  const axis = { stroke: themed("var(--muted)"), font: "11px system-ui", ticks: { show: false } };
  const [first = 0, last = 0] = [times[0], times.at(-1)];
  const margin = first === last ? 2 * DAY_MS : 0;
  // Scores bunch near the top of a closed scale, so it starts at a round figure below them.
  const bottom = (low: number): number =>
    max ? Math.max(0, Math.floor((low / max) * 5 - 0.1) / 5) * max : Math.min(0, low);
  const options: uPlot.Options = {
    width: element.clientWidth,
    height: HEIGHT,
    ms: 1,
    padding: [10, 16, 0, 0],
    legend: { show: false },
    cursor: { y: false, drag: { x: false, y: false } },
    scales: {
      x: { range: [first - margin, last + margin] },
      y: { range: (_, low, high) => [bottom(low), max ?? (high > 0 ? high * 1.1 : 1)] },
    },
    axes: [
      { ...axis, grid: { show: false }, size: 36, space: 70 },
      {
        ...axis,
        size: 56,
        grid: { stroke: themed("var(--line)"), width: 1 },
        values: (_, ticks) => ticks.map((tick) => format(tick)),
      },
    ],
    series: [
      {},
      ...series.map((_, index) => {
        const stroke = themed(colourOf(index));
        // Without its points, a series of one value would not show.
        const points = { show: true, size: times.length > 30 ? 3 : 5, fill: stroke };
        return { stroke, points, width: 2, spanGaps: true, dash: index < COLOURS ? [] : [6, 4] };
      }),
    ],
    hooks: { setCursor: [({ cursor }) => onCursor(cursor.idx ?? undefined)] },
  };
  return new uPlot(options, [times, ...series.map(({ values }) => values)], element);
}

function Chart(props: TrendChartProps): VNode {
  const { label, times, series, format = figure, formatTime = dateTime, max, onOpen } = props;
  const element = useRef<HTMLDivElement>(null);
  const plot = useRef<uPlot | null>(null);
  const [cursor, setCursor] = useState<number | undefined>(undefined);
  const last = times.length - 1;
  const at = Math.min(cursor ?? last, last);

  useEffect(() => {
    const box = element.current;
    if (!box) return;
    const chart = (plot.current = draw(box, props, setCursor));
    const resizes = new ResizeObserver(() =>
      chart.setSize({ width: box.clientWidth, height: HEIGHT }),
    );
    resizes.observe(box);
    const listening = new AbortController();
    const redraw = (): void => chart.redraw(false);
    addEventListener("themechange", redraw, listening);
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", redraw, listening);
    return () => {
      listening.abort();
      resizes.disconnect();
      chart.destroy();
    };
  }, [JSON.stringify([times, series, max])]);

  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.key === "Enter") onOpen?.(at);
    const time =
      times[{ ArrowLeft: at - 1, ArrowRight: at + 1, Home: 0, End: last }[event.key] ?? -1];
    if (time === undefined) return;
    event.preventDefault();
    plot.current?.setCursor({ left: plot.current.valToPos(time, "x"), top: 0 });
  };
  const reading = (value: number | null = null): string => (value === null ? NONE : format(value));
  return (
    <figure class="trend">
      <div
        ref={element}
        tabIndex={0}
        role="application"
        aria-label={`${label}. The left and right arrows move through time.`}
        onKeyDown={onKeyDown}
        onClick={() => onOpen?.(at)}
      />
      <figcaption aria-live="polite">
        <span class="muted">{formatTime(times[at] ?? NaN)}</span>
        {series.map(({ label, values }, index) => (
          <span>
            <i style={{ background: colourOf(index) }} />
            <Text>{label}</Text> <b>{reading(values[at])}</b>
          </span>
        ))}
      </figcaption>
    </figure>
  );
}

export function TrendChart(props: TrendChartProps): VNode {
  const hasData = props.series.some(({ values }) => values.some((value) => value !== null));
  return hasData ? <Chart {...props} /> : <EmptyState title="Nothing to plot yet" />;
}
