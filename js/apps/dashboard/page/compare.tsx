import type { VNode } from "preact";
import type { CaseChange, Comparison, KeyChange } from "../../../host/wasm/run.js";
import { Capped, EmptyState, Labelled, Notice, PageHeading, Panel } from "../../ui/blocks.js";
import { Select } from "../../ui/filters.js";
import { count, dateTime, figure, NONE, percent, words } from "../../ui/format.js";
import { Badge, StatusIcon, type Tone } from "../../ui/status.js";
import { Table } from "../../ui/table.js";
import { Text } from "../../ui/text.js";
import type { RunSummary } from "../store/runs.js";
import type { CompareView } from "../views/compare.js";
import { outcomeOf } from "./figures.js";
import { useNavigation } from "./navigation.js";
import { branchName } from "./parts.js";

const TONES: Record<Comparison["outcome"] | KeyChange["result"], Tone> = {
  regression: "fail",
  improvement: "pass",
  incomplete: "inconclusive",
  tooFew: "inconclusive",
  noChange: "neutral",
  notCompared: "neutral",
};

function labelOf({ info }: RunSummary): string {
  const parts = [dateTime(info.startedAt), branchName(info.branch), info.commit?.slice(0, 7)];
  return parts.filter(Boolean).join(" · ");
}

function signed({ binary }: KeyChange, change: number): string {
  const size = binary ? (Math.abs(change) * 100).toFixed(1) : Math.abs(change).toFixed(3);
  return Number(size) === 0 ? size : `${change < 0 ? "−" : "+"}${size}`;
}

function Keys({ keys }: Comparison): VNode {
  const level = ({ binary }: KeyChange, value?: number): string =>
    binary ? percent(value) : figure(value);
  const change = (key: KeyChange): string =>
    key.change === undefined ? NONE : `${signed(key, key.change)}${key.binary ? " points" : ""}`;
  const interval = (key: KeyChange): string =>
    key.interval?.map((end) => signed(key, end)).join(" to ") ?? NONE;
  const result = (key: KeyChange): VNode => (
    <span class="run-link">
      <Badge tone={TONES[key.result]}>{words(key.result)}</Badge>
      {key.judgeChanged && <Badge tone="inconclusive">judge changed</Badge>}
    </span>
  );
  return (
    <div class="card">
      <Table
        label="Changes"
        rows={keys}
        columns={[
          // Elsewhere on the dashboard, the pass rate is of checks.
          {
            title: "Measure",
            cell: ({ key, passRate }) => <Text>{passRate ? "Tests passing" : key}</Text>,
          },
          { title: "Result", cell: result },
          { title: "Base", numeric: true, cell: (key) => level(key, key.base) },
          { title: "Head", numeric: true, cell: (key) => level(key, key.head) },
          { title: "Change", numeric: true, cell: (key) => <b>{change(key)}</b> },
          { title: "95% interval", numeric: true, cell: interval },
          { title: "Tests", numeric: true, cell: ({ pairs }) => count(pairs) },
          { title: "Worse", numeric: true, cell: ({ worse }) => count(worse) },
          { title: "Better", numeric: true, cell: ({ better }) => count(better) },
        ]}
      />
    </div>
  );
}

function Changed(props: { title: string; tone: Tone; cases: CaseChange[] }): VNode | null {
  const { root } = useNavigation();
  if (props.cases.length === 0) return null;
  return (
    <Panel title={props.title} aside={<Badge tone={props.tone}>{count(props.cases.length)}</Badge>}>
      <div class="stack tight">
        <Capped items={props.cases} limit={10}>
          {({ id, title, detail }) => (
            <div class="changed">
              <StatusIcon tone={props.tone} />
              <div>
                <a href={`${root}/tests/${id}`}>
                  <Text>{title}</Text>
                </a>
                {detail && (
                  <p class="muted small">
                    <Text>{detail}</Text>
                  </p>
                )}
              </div>
            </div>
          )}
        </Capped>
      </div>
    </Panel>
  );
}

export function ComparePage({ choices, pair }: CompareView): VNode {
  const { root, query, go } = useNavigation();
  if (!pair) {
    return (
      <>
        <PageHeading title="Compare" />
        <EmptyState title="A comparison needs two runs">
          <p>It pairs their tests, and says whether a change is more than noise.</p>
        </EmptyState>
      </>
    );
  }
  const { comparison } = pair;
  const chosen = {
    base: query.get("base") ?? pair.base.info.id,
    head: query.get("head") ?? pair.head.info.id,
  };
  return (
    <>
      <PageHeading title="Compare" />
      <div class="columns">
        {(["base", "head"] as const).map((side) => (
          <div class="panel side" key={side}>
            <Labelled label={side}>
              <Select
                label={`The ${side} run`}
                value={chosen[side]}
                choices={choices.map((run) => ({ value: run.info.id, label: labelOf(run) }))}
                onChange={(id) => go({ ...chosen, [side]: id })}
              />
            </Labelled>
            <a class="small" href={`${root}/runs/${pair[side].info.id}`}>
              {count(pair[side].figures.evaluations)} checks: {outcomeOf(pair[side])}
            </a>
          </div>
        ))}
      </div>
      <Notice tone={TONES[comparison.outcome]} title={<Text>{comparison.headline}</Text>}>
        {comparison.notes.map((note) => (
          <p>
            <Text>{note}</Text>
          </p>
        ))}
      </Notice>
      <Keys {...comparison} />
      <div class="columns">
        <Changed title="Newly failing" tone="fail" cases={comparison.newlyFailing} />
        <Changed title="Newly passing" tone="pass" cases={comparison.newlyPassing} />
        <Changed title="No longer checked" tone="inconclusive" cases={comparison.unchecked} />
        <Changed title="Missing from head" tone="inconclusive" cases={comparison.missing} />
        <Changed title="New in head" tone="neutral" cases={comparison.added} />
      </div>
    </>
  );
}
