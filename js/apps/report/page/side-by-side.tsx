// One case, with what each variant made of it.
import type { VNode } from "preact";
import type { Entry, Lineup, RunOverview } from "../../../host/wasm/run.js";
import { Disclosure } from "../../ui/blocks.js";
import { CaseResults, Example } from "../../ui/case-detail.js";
import { counted, measure } from "../../ui/format.js";
import { Value } from "../../ui/marked-text.js";
import { isOnlyText, Reply } from "../../ui/reply.js";
import { Badge } from "../../ui/status.js";
import { Text } from "../../ui/text.js";
import { scoreTone, StandingIcon, TestName } from "./test-row.js";

export interface Row {
  lineup: Lineup;
  places: Lineup["rows"][number];
}

/** By the place of each of its tests. */
export function rowsOf({ variants }: RunOverview): Map<number, Row> {
  const rows = variants.flatMap(({ lineup }) => lineup.rows.map((places) => ({ lineup, places })));
  return new Map(
    rows.flatMap((row) =>
      row.places.flatMap((at) => (typeof at === "number" ? [[at, row] as const] : [])),
    ),
  );
}

/** Of repetitions it shows the first that failed, or else the first. */
function Side({ entry, first }: { entry: Entry; first: Entry }): VNode {
  const { headline, scores, test } = entry;
  const sample = test.samples.find(({ status }) => status === "failed") ?? test.samples[0];
  const { output, reply } = (sample?.output === undefined ? sample?.assertions[0] : sample) ?? {};
  const own = (["input", "expected", "metadata"] as const)
    .filter((name) => JSON.stringify(test[name]) !== JSON.stringify(first.test[name]))
    .map((name) => [name, test[name]] as const);
  return (
    <>
      <Example {...Object.fromEntries(own)} />
      {reply && !isOnlyText(reply) ? (
        <Reply steps={reply} />
      ) : (
        output !== undefined && <Value value={reply?.[0]?.text ?? output} />
      )}
      {headline && entry.standing !== "low" && (
        <p class="muted small">
          <Text>{headline}</Text>
        </p>
      )}
      <div class="row">
        {scores.slice(0, 12).map((score) => (
          <Badge tone={scoreTone(score)}>
            <Text>{score.key}</Text> <b>{measure(score.mean)}</b>
          </Badge>
        ))}
      </div>
      <Disclosure
        summary={
          <span class="label">
            {test.samples.length > 1 ? `All ${counted(test.samples.length, "sample")}` : "Details"}
          </span>
        }
      >
        <div class="stack tight">
          <CaseResults test={test} low={entry.low} />
        </div>
      </Disclosure>
    </>
  );
}

interface SideBySideProps extends Row {
  entries: Entry[];
  open: boolean;
}

export function SideBySide({ lineup, places, entries, open }: SideBySideProps): VNode | null {
  const tests = places.map((at) => entries[at ?? -1]);
  const first = tests.find(Boolean);
  if (!first) return null;
  const summary = (
    <>
      <span class="grow">
        <TestName test={first.test} />
      </span>
      <span class="test-facts">
        <span class="standings">
          {tests.map((entry) => entry && <StandingIcon entry={entry} />)}
        </span>
        <Text>{first.test.file}</Text>
      </span>
    </>
  );
  return (
    <Disclosure class="test" summary={summary} open={open}>
      <div class="stack tight">
        <Example {...first.test} />
        <div class="sides">
          {lineup.variants.map((name, column) => {
            const entry = tests[column];
            const isAbsent = typeof places[column] !== "number";
            return (
              <div class="stack tight variant" role="group" aria-label={name}>
                <div class="row">
                  {entry && <StandingIcon entry={entry} />}
                  <b>
                    <Text>{name}</Text>
                  </b>
                </div>
                {entry ? (
                  <Side {...{ entry, first }} />
                ) : (
                  <p class="muted">
                    {isAbsent ? "It has no such test." : "This page lacks its test."}
                  </p>
                )}
              </div>
            );
          })}
        </div>
      </div>
    </Disclosure>
  );
}
