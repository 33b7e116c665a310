// A whole run, for the report and for the dashboard's run page. Its styles are in run-view.css.
import type { ComponentChildren, VNode } from "preact";
import type { Entry, RunOverview } from "../../../host/wasm/run.js";
import { EmptyState } from "../../ui/blocks.js";
import { Slices, Variants } from "./boards.js";
import { Overview } from "./overview.js";
import { Scores } from "./scores.js";
import { Tests } from "./tests.js";
import { useView } from "./view.js";

interface RunViewProps {
  overview: RunOverview;
  entries: Entry[];
  /** Whether more entries are to come. */
  loading?: boolean;
  /** The word after "adjudge" in the document's title. */
  section?: string;
  /** Goes under the heading. */
  children?: ComponentChildren;
}

export function RunView(props: RunViewProps): VNode {
  const { overview, entries, loading = false, section = "report", children } = props;
  const [view, change] = useView();
  return (
    <>
      <Overview {...{ overview, section }}>{children}</Overview>
      <Variants overview={overview} />
      <Slices {...{ overview, view, change }} />
      {entries.length === 0 && !loading ? (
        <EmptyState title="This run has no tests">
          Check the file filter that the runner was given, and any errors above.
        </EmptyState>
      ) : (
        <div class="results">
          <Scores {...{ overview, view, change }} />
          <Tests {...{ overview, entries, loading, view, change }} />
        </div>
      )}
    </>
  );
}
