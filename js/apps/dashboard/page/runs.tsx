import type { VNode } from "preact";
import { count, counted, dateTime, figure } from "../../ui/format.js";
import { StatusIcon } from "../../ui/status.js";
import { type Column, Table } from "../../ui/table.js";
import type { RunSummary } from "../store/runs.js";
import type { RunsView } from "../views/runs.js";
import { costOf, Toned } from "./figures.js";
import { useNavigation } from "./navigation.js";
import { awaitedOf, ResultBadge, Revision, shardsOf, toneOf } from "./outcome.js";
import { BranchFilter, NoRuns, OlderLinks } from "./parts.js";

function Result(run: RunSummary): VNode {
  const { shards, totals, checksOnly } = run;
  const notes = [
    shardsOf(shards),
    awaitedOf(run),
    totals.errors > 0 && `${counted(totals.errors, "error")} outside tests`,
    checksOnly && "checks only",
  ];
  return (
    <>
      <ResultBadge {...run} /> <span class="muted small">{notes.filter(Boolean).join(" · ")}</span>
    </>
  );
}

const CELLS: Record<string, Column<RunSummary>["cell"]> = {
  Passed: ({ totals }) => count(totals.passed),
  Failed: ({ totals }) => <Toned value={totals.failed} tone="fail" />,
  "Low score": ({ totals }) => <Toned value={totals.low} tone="low" />,
  Inconclusive: ({ totals }) => <Toned value={totals.inconclusive} tone="inconclusive" />,
  "Mean score": ({ figures }) => figure(figures.mean),
  Cost: ({ figures }) => costOf(figures),
};

export function RunsPage({ slug, branches, runs, hasOlder }: RunsView & { slug: string }): VNode {
  const { root } = useNavigation();
  const started = (run: RunSummary): VNode => (
    <span class="run-link">
      <StatusIcon tone={toneOf(run)} />
      <span class="run-name">
        <a href={`${root}/runs/${run.id}`}>{dateTime(run.startedAt)}</a>
        <Revision {...run} />
      </span>
    </span>
  );
  return (
    <>
      <div class="row">
        <h1 class="grow">Runs</h1>
        {branches.length > 0 && <BranchFilter branches={branches} />}
      </div>
      {branches.length === 0 ? (
        <NoRuns slug={slug} />
      ) : (
        <div class="card">
          <Table
            label="Runs"
            rows={runs}
            columns={[
              { title: "Run", cell: started },
              { title: "Result", cell: Result },
              ...Object.entries(CELLS).map(([title, cell]) => ({ title, cell, numeric: true })),
            ]}
          />
        </div>
      )}
      <OlderLinks last={hasOlder ? runs.at(-1) : undefined} />
    </>
  );
}
