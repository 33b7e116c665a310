// The top of the report: the result in a sentence, what would make it misleading, and the totals.
import type { VNode } from "preact";
import { useEffect } from "preact/hooks";
import type { Cost, Run, RunOverview } from "../../../host/wasm/run.js";
import { Capped, Facts, Notice, PageHeading, type Stat, Stats } from "../../ui/blocks.js";
import { count, counted, dateTime, dollars, duration, percent, words } from "../../ui/format.js";
import { MarkedText } from "../../ui/marked-text.js";
import { StatusIcon, type Tone } from "../../ui/status.js";
import { ExternalLink, Text } from "../../ui/text.js";

function result({ standings, nothingChecked, run }: RunOverview): [Tone, string] {
  const { failed = 0, inconclusive = 0, passed = 0 } = standings;
  const ran = counted(failed + inconclusive + passed, "test");
  if (nothingChecked) return [failed ? "fail" : "inconclusive", "Nothing was checked"];
  if (failed) return ["fail", `${count(failed)} of ${ran} failed`];
  if (run.interrupted) return ["inconclusive", `${count(passed)} passed in an incomplete run`];
  if (run.errors.length) return ["fail", `${counted(run.errors.length, "error")} outside tests`];
  if (inconclusive) return ["inconclusive", `${count(inconclusive)} of ${ran} inconclusive`];
  return passed ? ["pass", `${ran} passed`] : ["neutral", "No tests ran"];
}

function Provenance({ run }: { run: Run }): VNode {
  const { git, ci, runner, startedAt, finishedAt } = run;
  const metadata = Object.entries(run.metadata).map(([name, value]) => {
    const text = `${name}: ${typeof value === "string" ? value : JSON.stringify(value)}`;
    return <Text>{text.length > 120 ? `${text.slice(0, 120)}…` : text}</Text>;
  });
  const items = [
    dateTime(startedAt),
    duration(Date.parse(finishedAt) - Date.parse(startedAt)),
    git?.branch && <Text>{git.branch}</Text>,
    git?.commit && (
      <code>
        <Text>{git.commit.slice(0, 7)}</Text>
      </code>
    ),
    git?.dirty && "uncommitted changes",
    <Text>{`${runner.name} ${runner.version}`}</Text>,
    ci && (
      <ExternalLink href={ci.url}>{ci.provider === "unknown" ? "CI" : ci.provider}</ExternalLink>
    ),
    ...metadata,
  ];
  return <Facts items={items} />;
}

/** An unknown price is never shown as zero. */
function spending({ usd, unpriced, inputTokens, outputTokens }: Cost): Stat {
  const tokens = inputTokens + outputTokens;
  const unknown = unpriced ? `, ${counted(unpriced, "verdict")} with no known price` : "";
  return {
    label: "Judge cost",
    value: unpriced && !usd ? "Unknown" : dollars(usd) + (unpriced ? "+" : ""),
    note: tokens ? counted(tokens, "token") + unknown : "no tokens recorded",
  };
}

function totals({ standings, passRate, outages, cost }: RunOverview): Stat[] {
  const { failed = 0, inconclusive = 0, passed = 0, skipped = 0 } = standings;
  const causes = outages.map(([cause, checks]) => `${words(cause)} (${counted(checks, "check")})`);
  return [
    {
      label: "Pass rate",
      value: percent(passRate),
      note: `${count(passed)} passed${skipped ? `, ${count(skipped)} skipped` : ""}`,
    },
    { label: "Failed", value: count(failed), tone: failed ? "fail" : undefined },
    {
      label: "Inconclusive",
      value: count(inconclusive),
      tone: inconclusive ? "inconclusive" : undefined,
      note: causes.length > 0 && <Text>{causes.slice(0, 3).join(", ")}</Text>,
    },
    spending(cost),
  ];
}

export function Overview({ overview }: { overview: RunOverview }): VNode {
  const { run } = overview;
  const [tone, sentence] = result(overview);
  useEffect(() => void (document.title = `${sentence} · adjudge report`), [sentence]);
  return (
    <>
      <PageHeading
        title={
          <>
            <StatusIcon tone={tone} />
            {sentence}
          </>
        }
      >
        <Provenance run={run} />
      </PageHeading>
      {overview.nothingChecked && (
        <Notice tone="inconclusive" title="No judge answered">
          Every check was inconclusive, so this run says nothing about the outputs. Try the judge
          with <code>npx adjudge doctor</code>.
        </Notice>
      )}
      {run.interrupted && (
        <Notice tone="inconclusive" title="This run is incomplete">
          Some tests are missing from these totals.
        </Notice>
      )}
      <Capped items={run.errors} limit={3}>
        {({ file, message }) => (
          <Notice tone="fail" title={<Text>{`Error ${file ? `in ${file}` : "in the run"}`}</Text>}>
            <MarkedText text={message} mono />
          </Notice>
        )}
      </Capped>
      <Stats items={totals(overview)} />
    </>
  );
}
