import type { VNode } from "preact";
import type { Case, Entry, EntryScore, Standing } from "../../../host/wasm/run.js";
import { Disclosure } from "../../ui/blocks.js";
import { CaseDetail } from "../../ui/case-detail.js";
import { counted, dollars, duration, measure } from "../../ui/format.js";
import { Badge, StatusIcon, type Tone } from "../../ui/status.js";
import { Text } from "../../ui/text.js";

const TONES: Record<Standing, Tone> = {
  failed: "fail",
  inconclusive: "inconclusive",
  low: "low",
  passed: "pass",
  skipped: "neutral",
};

export const scoreTone = ({ failed, low }: EntryScore): Tone =>
  failed ? "fail" : low ? "low" : "neutral";

export function StandingIcon({ entry: { standing } }: { entry: Entry }): VNode {
  const label = standing === "low" ? "passed with a low score" : standing;
  return <StatusIcon tone={TONES[standing]} label={label} />;
}

export function TestName({ test: { suite, name } }: { test: Case }): VNode {
  return (
    <span class="test-name">
      {suite.map((title) => (
        <span class="muted">
          <Text>{title}</Text> ›{" "}
        </span>
      ))}
      <b>
        <Text>{name}</Text>
      </b>
    </span>
  );
}

interface TestRowProps {
  entry: Entry;
  /** The key whose score is shown in the row. */
  scored: string;
  open: boolean;
}

export function TestRow({ entry, scored, open }: TestRowProps): VNode {
  const { standing, headline, scores, test } = entry;
  const { project, file, line, attempts, cost } = test;
  const place = `${project ? `[${project}] ` : ""}${file}${line ? `:${line}` : ""}`;
  const score = scores.find(({ key }) => key === scored);
  const summary = (
    <>
      <StandingIcon entry={entry} />
      <span class="grow">
        <TestName test={test} />
        {headline && (
          <span class={test.passRate ? "headline" : "headline while-closed"}>
            <Text>{headline}</Text>
          </span>
        )}
      </span>
      <span class="test-facts">
        {test.variant && (
          <Badge>
            <Text>{test.variant.name}</Text>
          </Badge>
        )}
        {score && <Badge tone={scoreTone(score)}>{measure(score.mean)}</Badge>}
        {standing === "passed" && test.samples.length === 0 && <Badge>no checks</Badge>}
        {attempts > 1 && <Badge>{counted(attempts, "attempt")}</Badge>}
        <Text>{place}</Text>
        {cost.usd > 0 && <span>{dollars(cost.usd)}</span>}
        {standing !== "skipped" && <span>{duration(test.durationMs)}</span>}
      </span>
    </>
  );
  return (
    <Disclosure class="test" summary={summary} open={open}>
      <CaseDetail test={test} low={entry.low} />
    </Disclosure>
  );
}
