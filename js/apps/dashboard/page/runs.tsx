import type { VNode } from "preact";
import { dateTime } from "../../ui/format.js";
import { Table } from "../../ui/table.js";
import type { RunSummary } from "../store/runs.js";
import type { RunsView } from "../views/runs.js";
import { figureColumns, Outcome } from "./figures.js";
import { useNavigation } from "./navigation.js";
import { BranchFilter, NoRuns, OlderLinks, Revision } from "./parts.js";

export function RunsPage({ slug, branches, runs, hasOlder }: RunsView & { slug: string }): VNode {
  const { root } = useNavigation();
  const started = (run: RunSummary): VNode => (
    <span class="run-link">
      <Outcome {...run} />
      <span class="run-name">
        <a href={`${root}/runs/${run.info.id}`}>{dateTime(run.info.startedAt)}</a>
        <Revision info={run.info} />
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
              ...figureColumns((run: RunSummary) => run.figures),
            ]}
          />
        </div>
      )}
      <OlderLinks last={hasOlder ? runs.at(-1) : undefined} />
    </>
  );
}
