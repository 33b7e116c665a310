import type { VNode } from "preact";
import type { CaseChange, Comparison } from "../../../host/wasm/run.js";
import {
  Capped,
  Disclosure,
  EmptyState,
  Labelled,
  Notice,
  PageHeading,
  Panel,
} from "../../ui/blocks.js";
import { Select } from "../../ui/filters.js";
import { count, dateTime } from "../../ui/format.js";
import { Badge, CHANGE_TONES, StatusIcon, type Tone } from "../../ui/status.js";
import { Text } from "../../ui/text.js";
import type { RunSummary } from "../store/runs.js";
import type { CompareView } from "../views/compare.js";
import { Keys, Slices } from "./changes.js";
import { useNavigation, withQuery } from "./navigation.js";
import { branchName, resultOf, RunLink } from "./outcome.js";
import { historyAddress } from "./parts.js";
import { Worst } from "./worst.js";

/** The flags of `adjudge compare`, which the address holds under the same names. */
const OPTIONS = {
  "fail-on": "Fail on",
  "lower-is-better": "Lower is better",
  ignore: "Ignore",
};

function labelOf(run: RunSummary): string {
  const { startedAt, branch, commit } = run;
  const parts = [dateTime(startedAt), branchName(branch), commit?.slice(0, 7), resultOf(run)];
  return parts.filter(Boolean).join(" · ");
}

interface ChangedProps {
  title: string;
  tone: Tone;
  cases: CaseChange[];
  addressOf: (id: string) => string;
}

function Changed(props: ChangedProps): VNode | null {
  if (props.cases.length === 0) return null;
  return (
    <Panel title={props.title} aside={<Badge tone={props.tone}>{count(props.cases.length)}</Badge>}>
      <div class="stack tight">
        <Capped items={props.cases} limit={10}>
          {({ id, title, input, detail }) => (
            <div class="changed">
              <StatusIcon tone={props.tone} />
              <div>
                <a href={props.addressOf(id)}>
                  <Text>{title}</Text>
                </a>
                {input !== undefined && (
                  <p class="small">
                    <Text>{input}</Text>
                  </p>
                )}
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

function Options(): VNode {
  const { query, go } = useNavigation();
  const apply = (form: HTMLFormElement): void => {
    const given = [...new FormData(form)] as [string, string][];
    go(Object.fromEntries(given.map(([name, keys]) => [name, keys.trim() || undefined])));
  };
  return (
    <Disclosure summary="Options" open={Object.keys(OPTIONS).some((name) => query.has(name))}>
      <form
        class="row options"
        onSubmit={(event) => {
          event.preventDefault();
          apply(event.currentTarget);
        }}
      >
        {Object.entries(OPTIONS).map(([name, label]) => (
          <label key={`${name} ${query.get(name)}`} class="labelled">
            <span class="label">{label}</span>
            <input
              type="text"
              name={name}
              placeholder="Keys, with commas between"
              defaultValue={query.get(name) ?? ""}
            />
          </label>
        ))}
        <button>Apply</button>
      </form>
    </Disclosure>
  );
}

function Findings(props: { comparison: Comparison; base: RunSummary; head: RunSummary }): VNode {
  const { comparison, base, head } = props;
  const { root } = useNavigation();
  const inHead = (id: string): string => historyAddress(root, id, head.branch);
  const inBase = (id: string): string => historyAddress(root, id, base.branch);
  const lists: ChangedProps[] = (
    [
      ["Failures that are a regression by themselves", "fail", comparison.blocking, inHead],
      ["Newly failing", "fail", comparison.newlyFailing, inHead],
      ["Newly passing", "pass", comparison.newlyPassing, inHead],
      ["Not checked in the head run", "inconclusive", comparison.unchecked, inHead],
      ["Missing from the head run", "inconclusive", comparison.missing, inBase],
      ["New in the head run", "neutral", comparison.added, inHead],
    ] as const
  ).map(([title, tone, cases, addressOf]) => ({ title, tone, cases, addressOf }));
  return (
    <>
      <Notice tone={CHANGE_TONES[comparison.outcome]} title={<Text>{comparison.headline}</Text>}>
        {comparison.notes.map((note) => (
          <p>
            <Text>{note}</Text>
          </p>
        ))}
      </Notice>
      {(base.checksOnly || head.checksOnly) && (
        <Notice tone="inconclusive" title="A run here holds checks only">
          A test that made no check in it looks missing or new, even if it failed.
        </Notice>
      )}
      <div class="card">
        <Keys keys={comparison.keys} />
      </div>
      <Slices {...comparison} />
      <div class="columns">
        {lists.map((list) => (
          <Changed key={list.title} {...list} />
        ))}
      </div>
      <Worst cases={comparison.worst} addressOf={inHead} />
    </>
  );
}

export function ComparePage({ choices, base, head, comparison, refusal }: CompareView): VNode {
  const { root, query, go } = useNavigation();
  if (!head || choices.length < 2) {
    return (
      <>
        <PageHeading title="Compare" />
        <EmptyState title="A comparison needs two runs">
          <p>It pairs their tests, and says whether a change is more than noise.</p>
        </EmptyState>
      </>
    );
  }
  const all = choices.map((run) => ({ value: run.id, label: labelOf(run) }));
  return (
    <>
      <PageHeading title="Compare" />
      <div class="columns">
        {Object.entries({ base, head }).map(([side, run]) => (
          <div class="panel side" key={side}>
            <Labelled label={side}>
              <Select
                label={`The ${side} run`}
                value={run?.id ?? ""}
                choices={run ? all : [{ value: "", label: "Choose a run" }, ...all]}
                onChange={(id) => go({ head: head.id, [side]: id || undefined })}
              />
            </Labelled>
            {run && <RunLink root={root} run={run} label="This run" />}
          </div>
        ))}
      </div>
      <Options />
      {!base && (
        <EmptyState title="No run is older than this one">
          <p>Choose a base to compare it with.</p>
        </EmptyState>
      )}
      {refusal && (
        <Notice tone="fail" title={<Text>{refusal}</Text>}>
          {query.has("by") && <a href={withQuery({ by: undefined })}>Compare without slices</a>}
        </Notice>
      )}
      {base && comparison && <Findings {...{ comparison, base, head }} />}
    </>
  );
}
