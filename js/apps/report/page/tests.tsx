// The list of tests and its controls. Only one page of it is ever in the document.
import type { VNode } from "preact";
import { useMemo, useRef, useState } from "preact/hooks";
import type { Entry, RunOverview } from "../../../host/wasm/run.js";
import { EmptyState } from "../../ui/blocks.js";
import { type Choice, Pager, SearchBox, Segmented, Select } from "../../ui/filters.js";
import { count, counted, measure, measureBeside } from "../../ui/format.js";
import { type Row, rowsOf, SideBySide } from "./side-by-side.js";
import { Text } from "../../ui/text.js";
import { TestRow } from "./test-row.js";
import {
  matching,
  NO_FILTERS,
  NOTHING,
  ordered,
  slicingOf,
  type Steering,
  type View,
} from "./view.js";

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

interface TestsProps extends Steering {
  overview: RunOverview;
  entries: Entry[];
  loading: boolean;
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
  const keys = [...new Set(overview.keys.map(({ stats }) => stats.key))].sort();
  const variants = [...new Set(overview.variants.flatMap(({ lineup }) => lineup.variants))];
  const rest = entries.some(({ test }) => !test.variant)
    ? [{ value: NOTHING, label: "No variant" }]
    : [];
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
        {variants.length > 0 && (
          <Select
            label="Variant"
            value={view.variant}
            choices={[...choices("All variants", variants), ...rest]}
            onChange={(variant) => change({ variant })}
          />
        )}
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
  const found = matching(overview, entries, view);
  const listed = ordered(
    found.filter((entry) => stands(entry, view.status)),
    view,
  );
  const rows = useMemo(() => rowsOf(overview), [overview]);
  const rowOf = useMemo(
    () => new Map(entries.map((entry, at) => [entry, rows.get(at)])),
    [rows, entries],
  );
  // A case stands where the first of its variants' tests would.
  const items: (Entry | Row)[] = view.layout
    ? listed
    : [...new Set(listed.map((entry) => rowOf.get(entry) ?? entry))];
  const lastPage = Math.ceil(items.length / PAGE_SIZE) - 1;
  const page = Math.max(0, Math.min((parseInt(view.page) || 1) - 1, lastPage));
  const shown = items.slice(page * PAGE_SIZE, (page + 1) * PAGE_SIZE);
  const isFiltered = Object.keys(NO_FILTERS).some((name) => view[name as keyof View]);
  const bin = overview.keys.find(({ stats }) => stats.key === view.key)?.bins[parseInt(view.bin)];
  const slicing = slicingOf(overview, view);
  const slice = slicing?.slices[parseInt(view.slice)];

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
          {bin && !loading && `, scoring ${measureBeside(bin.from, bin.to)} to ${measure(bin.to)}`}
          {slice && !loading && <Text>{`, where ${slicing?.name} is ${slice.label}`}</Text>}
        </h2>
        {isFiltered && (
          <button type="button" class="quiet small" onClick={clear}>
            Clear filters
          </button>
        )}
        {rows.size > 0 && (
          <button
            type="button"
            class="quiet small"
            onClick={() => change({ layout: view.layout ? "" : "list" })}
          >
            {view.layout ? "Show side by side" : "Show as a list"}
          </button>
        )}
        <button type="button" class="quiet small" onClick={() => setExpanded(expanded === false)}>
          {expanded === false ? "Expand all" : "Collapse all"}
        </button>
      </div>
      {shown.length > 0 && (
        <div class="card tests">
          {shown.map((entry, index) =>
            "lineup" in entry ? (
              <SideBySide
                key={`${entry.places.join()} ${expanded}`}
                {...entry}
                entries={entries}
                open={expanded ?? true}
              />
            ) : (
              <TestRow
                key={`${entry.test.id} ${expanded}`}
                entry={entry}
                scored={view.key}
                open={expanded ?? (entry.standing === "failed" && index < OPEN_AT_FIRST)}
              />
            ),
          )}
        </div>
      )}
      {shown.length === 0 && !loading && (
        <EmptyState title="No test matches">Try fewer words, or clear the filters.</EmptyState>
      )}
      <Pager page={page} size={PAGE_SIZE} total={items.length} onChange={turn} />
    </section>
  );
}
