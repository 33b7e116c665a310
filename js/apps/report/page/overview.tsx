// The top of the report: the result in a sentence, what would make it misleading, and the totals.
import type { ComponentChildren, VNode } from "preact";
import { useEffect } from "preact/hooks";
import type { AppCost, Cost, RunError, RunOverview } from "../../../host/wasm/run.js";
import { Capped, Facts, Notice, PageHeading, type Stat, Stats } from "../../ui/blocks.js";
import { count, counted, dateTime, dollars, duration, percent, words } from "../../ui/format.js";
import { Failure } from "../../ui/failure.js";
import { Badge, StatusIcon, type Tone } from "../../ui/status.js";
import { ExternalLink, Text } from "../../ui/text.js";

const RESULT_TONES = { passed: "pass", failed: "fail", incomplete: "inconclusive" } as const;

function heading({ totals, result, nothingChecked }: RunOverview): [Tone, string] {
  const { failed, inconclusive, passed, low, errors } = totals;
  const ran = counted(failed + inconclusive + passed, "test");
  const failure =
    (failed > 0 && `${count(failed)} of ${ran} failed`) ||
    (errors > 0 && `${counted(errors, "error")} outside tests`);
  if (result === "incomplete") {
    const sofar = failure || `${counted(passed, "test")} passed so far`;
    return [failure ? "fail" : "inconclusive", `Incomplete run: ${sofar}`];
  }
  if (nothingChecked) return [failure ? "fail" : "inconclusive", "Nothing was checked"];
  if (failure) return ["fail", failure];
  if (inconclusive) return ["inconclusive", `${count(inconclusive)} of ${ran} inconclusive`];
  if (low) return ["low", `${ran} passed (${count(low)} with a low score)`];
  return passed ? ["pass", `${ran} passed`] : ["neutral", "No tests ran"];
}

function Provenance({ run, result }: RunOverview): VNode {
  const { git, ci, runner, startedAt, finishedAt } = run;
  const metadata = Object.entries(run.metadata).map(([name, value]) => {
    const text = `${name}: ${typeof value === "string" ? value : JSON.stringify(value)}`;
    return <Text>{text.length > 120 ? `${text.slice(0, 120)}…` : text}</Text>;
  });
  const items = [
    <Badge tone={RESULT_TONES[result]}>Run {result}</Badge>,
    dateTime(startedAt),
    duration(Date.parse(finishedAt) - Date.parse(startedAt)),
    run.shards && counted(run.shards, "shard"),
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
function spending(label: string, cost: Cost, noun: string): Stat & { note: string } {
  const { usd, unpriced, inputTokens, outputTokens } = cost;
  const tokens = inputTokens + outputTokens;
  const unknown = unpriced ? `, ${counted(unpriced, noun)} with no known price` : "";
  return {
    label,
    value: unpriced && !usd ? "Unknown" : dollars(usd) + (unpriced ? "+" : ""),
    note: tokens ? counted(tokens, "token") + unknown : "no tokens recorded",
  };
}

function appSpending({ cost, calls, replayed }: AppCost): Stat {
  const stat = spending("App cost", cost, "call");
  const free = replayed ? `; ${count(replayed)} of ${counted(calls, "call")} replayed` : "";
  return { ...stat, note: stat.note + free };
}

function figures({ totals, passRate, outages, cost, appCost }: RunOverview): Stat[] {
  const { failed, inconclusive, passed, low, skipped } = totals;
  const causes = outages.map(([cause, checks]) => `${words(cause)} (${counted(checks, "check")})`);
  return [
    {
      label: totals.incomplete ? "Pass rate so far" : "Pass rate",
      value: percent(passRate),
      note: `${count(passed)} passed${skipped ? `, ${count(skipped)} skipped` : ""}`,
    },
    { label: "Failed", value: count(failed), tone: failed ? "fail" : undefined },
    ...(low
      ? [
          {
            label: "With a low score",
            value: count(low),
            tone: "low" as const,
            note: "among the passed",
          },
        ]
      : []),
    {
      label: "Inconclusive",
      value: count(inconclusive),
      tone: inconclusive ? "inconclusive" : undefined,
      note: causes.length > 0 && <Text>{causes.slice(0, 3).join(", ")}</Text>,
    },
    spending("Judge cost", cost, "verdict"),
    ...(appCost ? [appSpending(appCost)] : []),
  ];
}

function placeOf({ file, suite = [] }: RunError): string {
  return [file, ...suite].filter(Boolean).join(" › ") || "the run";
}

interface OverviewProps {
  overview: RunOverview;
  section: string;
  children?: ComponentChildren;
}

export function Overview({ overview, section, children }: OverviewProps): VNode {
  const { run } = overview;
  const [tone, sentence] = heading(overview);
  useEffect(() => void (document.title = `${sentence} · adjudge ${section}`), [sentence, section]);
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
        <Provenance {...overview} />
      </PageHeading>
      {children}
      {overview.nothingChecked && (
        <Notice tone="inconclusive" title="No judge answered">
          Every check was inconclusive, so this run says nothing about the outputs. Try the judge
          with <code>npx adjudge doctor</code>.
        </Notice>
      )}
      {run.interrupted && (
        <Notice tone="inconclusive" title="This run is incomplete">
          {overview.missing ?? "It stopped before every test had run."} These totals cover only the
          tests below.
        </Notice>
      )}
      <Capped items={run.errors} limit={3}>
        {(error) => (
          <Notice tone="fail" title={<Text>{`Error in ${placeOf(error)}`}</Text>}>
            <Failure problem={error} />
          </Notice>
        )}
      </Capped>
      <Stats items={figures(overview)} />
    </>
  );
}
