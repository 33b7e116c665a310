// The tables of a comparison: each key's change, over all cases and in each slice.
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { Comparison, KeyChange } from "../../../host/wasm/run.js";
import { Panel } from "../../ui/blocks.js";
import { SliceControl } from "../../ui/filters.js";
import { count, counted, ofVariant, words } from "../../ui/format.js";
import { Badge, CHANGE_TONES } from "../../ui/status.js";
import { Table } from "../../ui/table.js";
import { Text } from "../../ui/text.js";
import { useNavigation } from "./navigation.js";

interface KeyRow extends KeyChange {
  slice?: string;
}

/** With `by`, each key's slice is a first column. */
export function Keys({ keys, by }: { keys: KeyRow[]; by?: string }): VNode {
  const result = (key: KeyChange): VNode => (
    <span class="run-link">
      <Badge tone={CHANGE_TONES[key.result]}>
        {key.result === "noChange" && key.worse + key.better > 0
          ? "within noise"
          : words(key.result)}
      </Badge>
      {key.blocking > 0 && <Badge tone="fail">{counted(key.blocking, "new failure")}</Badge>}
      {key.unchecked > 0 && <Badge tone="inconclusive">{count(key.unchecked)} unchecked</Badge>}
      {key.lowerIsBetter && <Badge>lower is better</Badge>}
      {key.judgeChanged && <Badge tone="inconclusive">judge changed</Badge>}
    </span>
  );
  return (
    <Table
      label={by === undefined ? "Changes" : "Changes by slice"}
      rows={keys}
      columns={[
        ...(by === undefined
          ? []
          : [{ title: <Text>{by}</Text>, cell: ({ slice = "" }: KeyRow) => <Text>{slice}</Text> }]),
        { title: "Key", cell: ({ key, variant }) => <Text>{ofVariant(key, variant)}</Text> },
        { title: "Result", cell: result },
        { title: "Base", numeric: true, cell: ({ shown }) => shown.base },
        { title: "Head", numeric: true, cell: ({ shown }) => shown.head },
        { title: "Change", numeric: true, cell: ({ shown }) => <b>{shown.change}</b> },
        { title: "95% interval", numeric: true, cell: ({ shown }) => shown.interval },
        { title: "Tests", numeric: true, cell: ({ pairs }) => count(pairs) },
        { title: "Worse", numeric: true, cell: ({ worse }) => count(worse) },
        { title: "Better", numeric: true, cell: ({ better }) => count(better) },
      ]}
    />
  );
}

const SLICE_ROWS = 30;

export function Slices({ sliceNames, sliced }: Comparison): VNode | null {
  const { go } = useNavigation();
  const [limit, setLimit] = useState(SLICE_ROWS);
  if (sliceNames.length === 0) return null;
  const control = (
    <SliceControl
      value={sliced?.by ?? ""}
      names={sliceNames}
      onChange={(by) => go({ by: by || undefined })}
    />
  );
  const rows = (sliced?.slices ?? []).flatMap(({ label, keys }) =>
    keys.map((key) => ({ ...key, slice: label })),
  );
  const urgency = ({ result, worse, better }: KeyChange): number =>
    result === "regression" ? 0 : worse + better > 0 ? 1 : 2;
  rows.sort((a, b) => urgency(a) - urgency(b));
  return (
    <Panel title="Slices" aside={control}>
      {sliced && (
        <>
          <p>
            {count(sliced.regressed)} of {counted(sliced.count, "slice")} got worse beyond noise.
            {sliced.count > sliced.slices.length && ` The table lists ${sliced.slices.length}.`}
          </p>
          <Keys keys={rows.slice(0, limit)} by={sliced.by} />
          {rows.length > limit && (
            <button type="button" class="more" onClick={() => setLimit(rows.length)}>
              Show more ({count(rows.length - limit)} left)
            </button>
          )}
        </>
      )}
    </Panel>
  );
}
