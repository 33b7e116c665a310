import type { VNode } from "preact";
import type { Figures, TrendSeries } from "../../../host/wasm/run.js";
import { PageHeading, Panel } from "../../ui/blocks.js";
import { Segmented, Select } from "../../ui/filters.js";
import {
  count,
  counted,
  dollars,
  figure,
  measure,
  percent,
  withoutVariant,
} from "../../ui/format.js";
import { Table } from "../../ui/table.js";
import { Text } from "../../ui/text.js";
import { TrendChart } from "../../ui/trend-chart.js";
import type { TrendsView } from "../views/trends.js";
import { figureColumns, FigureStats } from "./figures.js";
import { useNavigation } from "./navigation.js";
import { branchName, RunBars, RunLink } from "./outcome.js";
import { BranchFilter, NoRuns } from "./parts.js";

interface Chart {
  label: string;
  of: "mean" | "passRate" | "inconclusive" | "usd";
  format: (value: number) => string;
  max?: number;
  lines: TrendSeries[];
}

const whole = (value: number): string => (Number.isInteger(value) ? count(value) : "");
const directed = (name: string, { lowerIsBetter }: Figures): string =>
  lowerIsBetter ? `${name} (lower is better)` : name;

/** A key on a scale of its own, such as a latency, has a chart of its own. */
function chartsOf(drawn: TrendSeries[], { split, total }: TrendsView, kind: string): Chart[] {
  const own = (name: string, figures: Figures, lines: TrendSeries[]): Chart => ({
    label: `Mean ${directed(name, figures)}`,
    of: "mean",
    format: measure,
    lines,
  });
  const measures = drawn.filter((series) => split === "kind" && series.total.unbounded);
  // The variants of one key share its chart.
  const sharing = new Map<string, TrendSeries[]>();
  for (const series of measures) {
    const key = withoutVariant(series.name);
    sharing.set(key, [...(sharing.get(key) ?? []), series]);
  }
  const isCheck = ({ total: its }: TrendSeries): boolean => !its.unbounded || its.passRate !== null;
  const lines = drawn.filter(isCheck);
  const scores = drawn.filter((series) => !series.total.unbounded);
  const charts: Chart[] = [
    { label: "Mean score", of: "mean", format: figure, max: 1, lines: scores },
    { label: "Checks passing", of: "passRate", format: percent, max: 1, lines },
    { label: "Inconclusive", of: "inconclusive", format: whole, lines },
    { label: "Judge cost", of: "usd", format: dollars, lines },
    ...[...sharing].map(([key, lines]) => own(key, (lines[0] as TrendSeries).total, lines)),
    ...(split === "branch" && total.unbounded ? [own(kind, total, drawn)] : []),
  ];
  return charts.filter((chart) => chart.lines.length > 0 || drawn.length === 0);
}

const day = new Intl.DateTimeFormat("en", { dateStyle: "medium" });

function Filters({ by, split, branches, kinds }: TrendsView): VNode {
  const { query, go } = useNavigation();
  const choices = kinds.map((kind) => ({ value: kind, label: kind }));
  return (
    <div class="row">
      <BranchFilter branches={branches} />
      <Select
        label="Kind of check"
        value={query.get("kind") ?? ""}
        choices={[{ value: "", label: "All checks" }, ...choices]}
        onChange={(kind) => go({ kind: kind || undefined })}
      />
      <span class="grow" />
      <Segmented
        label="One line for each"
        value={query.get("split") ?? split}
        choices={[
          { value: "kind", label: "By check" },
          { value: "branch", label: "By branch" },
        ]}
        onChange={(split) => go({ split })}
      />
      <Segmented
        label="One point for each"
        value={query.get("by") ?? by}
        choices={[
          { value: "run", label: "Runs" },
          { value: "day", label: "Days" },
        ]}
        onChange={(by) => go({ by })}
      />
    </div>
  );
}

export function TrendsPage(view: TrendsView & { slug: string }): VNode {
  const { slug, by, split, trend } = view;
  const { root, query } = useNavigation();
  if (view.branches.length === 0) {
    return (
      <>
        <PageHeading title={slug} />
        <NoRuns slug={slug} />
      </>
    );
  }
  const points = trend.points.map((point) => point.split(" "));
  // A day is drawn at the reader's own midnight, so that its date reads the same everywhere.
  const times = points.map(([time]) => Date.parse(by === "day" ? `${time}T00:00` : `${time}`));
  const openRun = (index: number): void => location.assign(`${root}/runs/${points[index]?.[1]}`);
  const nameOf = ({ name }: TrendSeries): string => (split === "kind" ? name : branchName(name));
  const drawn = trend.series.filter(({ values }) => values.length > 0);
  const [latest] = view.runs;
  const heading = split === "kind" ? "Check" : "Branch";
  return (
    <>
      <PageHeading title={slug}>
        <p class="muted">
          {by === "run"
            ? `The last ${counted(view.runs.length, "run")}. Choose a point to open its run.`
            : `The ${view.span} days up to the newest run, in UTC.`}
        </p>
      </PageHeading>
      <Filters {...view} />
      {latest && (
        <div class="panel latest">
          <RunLink root={root} run={latest} label="Last run" />
          <RunBars root={root} runs={view.runs} />
        </div>
      )}
      <FigureStats figures={view.total} />
      <div class="charts">
        {chartsOf(drawn, view, query.get("kind") ?? "").map(({ of, lines, ...chart }) => (
          <Panel key={chart.label} title={chart.label}>
            <TrendChart
              {...chart}
              times={times}
              formatTime={by === "day" ? (time) => day.format(time) : undefined}
              series={lines.map((series) => ({
                label:
                  of === "mean" && chart.max
                    ? directed(nameOf(series), series.total)
                    : nameOf(series),
                values: series.values.map((figures) => figures?.[of] ?? null),
              }))}
              onOpen={by === "run" ? openRun : undefined}
            />
          </Panel>
        ))}
      </div>
      <div class="card">
        <Table
          label="Totals"
          rows={trend.series}
          columns={[
            {
              title: heading,
              cell: (series) => <Text>{directed(nameOf(series), series.total)}</Text>,
            },
            ...figureColumns((series: TrendSeries) => series.total),
          ]}
        />
      </div>
      {drawn.length < trend.series.length && (
        <p class="muted small">
          The charts leave out {count(trend.series.length - drawn.length)} of these, in which no
          check failed. Choose one in a filter to draw it.
        </p>
      )}
    </>
  );
}
