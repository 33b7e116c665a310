// The list of tests and its controls. Only one page of it is ever in the document.
import type { VNode } from "preact";
import { useMemo, useRef, useState } from "preact/hooks";
import type { Entry, RunOverview } from "../../../host/wasm/run.js";
import { EmptyState } from "../../ui/blocks.js";
import { type Choice, Pager, SearchBox, Segmented, Select } from "../../ui/filters.js";
import { count, counted, measure } from "../../ui/format.js";
import { TestRow } from "./test-row.js";
import { matching, NO_FILTERS, ordered, type View } from "./view.js";

const PAGE_SIZE = 50;
/** More open failures than this would bury the list. */
const OPEN_AT_FIRST = 10;
const STATUSES = [
  { value: "failed", label: "Failed" },
  { value: "inconclusive", label: "Inconclusive" },
  { value: "low", label: "Low score" },
  { value: "passed", label: "Passed" },
  { value: "skipped", label: "Skipped" },
] as const;

/** A test with a low score has passed too. */
function stands({ standing }: Entry, status: string): boolean {
  return !status || standing === status || (standing === "low" && status === "passed");
}

interface TestsProps {
  overview: RunOverview;
  entries: Entry[];
  loading: boolean;
  view: View;
  change: (change: Partial<View>) => void;
}

function choices(all: string, values: string[]): Choice<string>[] {
  return [{ value: "", label: all }, ...values.map((value) => ({ value, label: value }))];
}

function Controls({
  overview,
  entries,
  view,
  change,
  found,
}: TestsProps & { found: Entry[] }): VNode {
  const files = useMemo(() => [...new Set(entries.map(({ test }) => test.file))].sort(), [entries]);
  const keys = overview.keys.map(({ stats }) => stats.key).sort();
  const statuses = STATUSES.filter(({ value }) => overview.totals[value] > 0).map((each) => ({
    ...each,
    count: found.filter((entry) => stands(entry, each.value)).length,
  }));
  const orders = Object.entries({
    "": "Failures first",
    ...(view.key && { lowest: "Lowest score", highest: "Highest score" }),
    slowest: "Slowest first",
    costliest: "Costliest first",
  }).map(([value, label]) => ({ value, label }));
  return (
    <div class="stack tight" role="search">
      <div class="row">
        <Segmented
          label="Status"
          value={view.status}
          choices={[{ value: "", label: "All", count: found.length }, ...statuses]}
          onChange={(status) => change({ status })}
        />
        <SearchBox
          label="Search names, outputs and reasons"
          value={view.search}
          onChange={(search) => change({ search })}
        />
      </div>
      <div class="row selects">
        <Select
          label="Check"
          value={view.key}
          choices={choices("All checks", keys)}
          onChange={(key) => change({ key, bin: "" })}
        />
        <Select
          label="File"
          value={view.file}
          choices={choices("All files", files)}
          onChange={(file) => change({ file })}
        />
        <Select
          label="Order"
          value={orders.some(({ value }) => value === view.order) ? view.order : ""}
          choices={orders}
          onChange={(order) => change({ order })}
        />
      </div>
    </div>
  );
}

export function Tests(props: TestsProps): VNode {
  const { overview, entries, loading, view, change } = props;
  const top = useRef<HTMLElement>(null);
  const [expanded, setExpanded] = useState<boolean | undefined>(undefined);
  const found = matching(entries, view);
  const listed = ordered(
    found.filter((entry) => stands(entry, view.status)),
    view,
  );
  const lastPage = Math.ceil(listed.length / PAGE_SIZE) - 1;
  const page = Math.max(0, Math.min((parseInt(view.page) || 1) - 1, lastPage));
  const shown = listed.slice(page * PAGE_SIZE, (page + 1) * PAGE_SIZE);
  const isFiltered = Object.keys(NO_FILTERS).some((name) => view[name as keyof View]);
  const bin = overview.keys.find(({ stats }) => stats.key === view.key)?.bins[parseInt(view.bin)];

  const turn = (to: number): void => {
    change({ page: `${to + 1}` });
    top.current?.focus();
    top.current?.scrollIntoView();
  };
  const clear = (): void => {
    change(NO_FILTERS);
    top.current?.focus({ preventScroll: true });
  };
  const outcome = isFiltered ? `${count(listed.length)} of ${count(entries.length)}` : "";
  return (
    <section class="stack tight" aria-label="Tests" aria-busy={loading} tabIndex={-1} ref={top}>
      <Controls {...props} found={found} />
      <div class="section-head">
        <h2 class="grow" aria-live="polite">
          {loading ? "Loading…" : outcome ? `${outcome} tests` : counted(entries.length, "test")}
          {bin && !loading && `, scoring ${measure(bin.from)} to ${measure(bin.to)}`}
        </h2>
        {isFiltered && (
          <button type="button" class="quiet small" onClick={clear}>
            Clear filters
          </button>
        )}
        <button type="button" class="quiet small" onClick={() => setExpanded(expanded === false)}>
          {expanded === false ? "Expand all" : "Collapse all"}
        </button>
      </div>
      {shown.length > 0 && (
        <div class="card tests">
          {shown.map((entry, index) => (
            <TestRow
              key={`${entry.test.id} ${expanded}`}
              entry={entry}
              scored={view.key}
              open={expanded ?? (entry.standing === "failed" && index < OPEN_AT_FIRST)}
            />
          ))}
        </div>
      )}
      {shown.length === 0 && !loading && (
        <EmptyState title="No test matches">Try fewer words, or clear the filters.</EmptyState>
      )}
      <Pager page={page} size={PAGE_SIZE} total={listed.length} onChange={turn} />
    </section>
  );
}
