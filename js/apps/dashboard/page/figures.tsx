// A tally's figures, as they read on every page.
import type { VNode } from "preact";
import type { Figures } from "../../../host/wasm/run.js";
import { Stats } from "../../ui/blocks.js";
import { count, counted, dollars, measure, NONE, percent } from "../../ui/format.js";
import type { Tone } from "../../ui/status.js";
import type { Column } from "../../ui/table.js";

export const costOf = ({ usd, unpriced }: Figures): string =>
  `${unpriced ? "≥ " : ""}${dollars(usd)}`;

function scaleOf({ lowerIsBetter, unbounded, omitsVariants }: Figures): string | undefined {
  if (omitsVariants) return "without the variants' scores";
  if (lowerIsBetter) return "lower is better";
  return unbounded ? undefined : "from 0 to 1";
}

export function FigureStats({ figures }: { figures: Figures }): VNode {
  const { passed, failed, inconclusive, errors, unpriced } = figures;
  return (
    <Stats
      items={[
        {
          label: "Checks passing",
          value: percent(figures.passRate),
          note: `${count(passed)} of ${counted(passed + failed, "check")}`,
        },
        { label: "Mean score", value: measure(figures.mean), note: scaleOf(figures) },
        {
          label: "Failed checks",
          value: count(failed),
          tone: failed + errors ? "fail" : undefined,
          note: errors ? `and ${counted(errors, "error")}` : undefined,
        },
        {
          label: "Low scores",
          value: count(figures.low),
          tone: figures.low ? "low" : undefined,
          note: "they fail no test",
        },
        {
          label: "Inconclusive",
          value: count(inconclusive),
          tone: inconclusive ? "inconclusive" : undefined,
          note: "in no score or rate",
        },
        {
          label: "Judge cost",
          value: costOf(figures),
          note: unpriced
            ? `${count(unpriced)} at an unknown price`
            : `for ${counted(figures.evaluations, "evaluation")}`,
        },
      ]}
    />
  );
}

export function Toned({ value, tone }: { value: number; tone: Tone }): VNode {
  return value ? <b class={`toned ${tone}`}>{count(value)}</b> : <span class="muted">{NONE}</span>;
}

export function figureColumns<Row>(of: (row: Row) => Figures): Column<Row>[] {
  const cells: Record<string, (figures: Figures) => VNode | string> = {
    "Assertions passing": ({ passRate }) => percent(passRate),
    "Mean score": ({ mean }) => measure(mean),
    Count: ({ evaluations }) => count(evaluations),
    Failed: ({ failed }) => <Toned value={failed} tone="fail" />,
    Errors: ({ errors }) => <Toned value={errors} tone="fail" />,
    "Low scores": ({ low }) => <Toned value={low} tone="low" />,
    Inconclusive: ({ inconclusive }) => <Toned value={inconclusive} tone="inconclusive" />,
    Cost: costOf,
  };
  return Object.entries(cells).map(([title, cell]) => ({
    title,
    numeric: true,
    cell: (row) => cell(of(row)),
  }));
}
