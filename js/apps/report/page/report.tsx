import type { VNode } from "preact";
import type { Entry, RunOverview } from "../../../host/wasm/run.js";
import { EmptyState } from "../../ui/blocks.js";
import { Shell } from "../../ui/shell.js";
import { Overview } from "./overview.js";
import { Scores } from "./scores.js";
import { Tests } from "./tests.js";
import { useView } from "./view.js";

interface ReportProps {
  overview: RunOverview;
  entries: Entry[];
  /** Whether more entries are to come. */
  loading?: boolean;
}

export function Report({ overview, entries, loading = false }: ReportProps): VNode {
  const [view, change] = useView();
  return (
    <Shell section="report">
      <Overview overview={overview} />
      {entries.length === 0 ? (
        <EmptyState title="This run has no tests">
          Check the file filter that the runner was given, and any errors above.
        </EmptyState>
      ) : (
        <div class="results">
          <Scores {...{ overview, view, change }} />
          <Tests {...{ overview, entries, loading, view, change }} />
        </div>
      )}
    </Shell>
  );
}
