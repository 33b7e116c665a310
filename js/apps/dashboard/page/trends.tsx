import type { VNode } from "preact";
import type { Figures, TrendSeries } from "../../../host/wasm/run.js";
import { PageHeading, Panel } from "../../ui/blocks.js";
import { Segmented, Select } from "../../ui/filters.js";
import { count, counted, dollars, figure, percent } from "../../ui/format.js";
import { Table } from "../../ui/table.js";
import { Text } from "../../ui/text.js";
import { TrendChart } from "../../ui/trend-chart.js";
import type { TrendsView } from "../views/trends.js";
import { figureColumns, FigureStats } from "./figures.js";
import { useNavigation } from "./navigation.js";
import { branchName, RunBars, RunLink } from "./outcome.js";
import { BranchFilter, NoRuns } from "./parts.js";

const CHARTS = [
  { label: "Mean score", of: "mean", format: figure, max: 1 },
  { label: "Checks passing", of: "passRate", format: percent, max: 1 },
  {
    label: "Inconclusive",
    of: "inconclusive",
    format: (value) => (Number.isInteger(value) ? count(value) : ""),
  },
  { label: "Judge cost", of: "usd", format: dollars },
] satisfies { label: string; of: keyof Figures; format(value: number): string; max?: number }[];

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
  const { root } = useNavigation();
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
        {CHARTS.map(({ of, ...chart }) => (
          <Panel key={of} title={chart.label}>
            <TrendChart
              {...chart}
              times={times}
              formatTime={by === "day" ? (time) => day.format(time) : undefined}
              series={drawn.map((series) => ({
                label: nameOf(series),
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
            { title: heading, cell: (series) => <Text>{nameOf(series)}</Text> },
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
