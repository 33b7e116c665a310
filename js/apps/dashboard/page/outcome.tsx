// How a run stands, as it reads in every list.
import type { VNode } from "preact";
import { count, counted, dateTime } from "../../ui/format.js";
import { Badge, StatusIcon, type Tone } from "../../ui/status.js";
import { Text } from "../../ui/text.js";
import type { RunSummary } from "../store/runs.js";

export const branchName = (name: string): string => name || "(no branch)";

/** Green only for a whole run in which tests ran, and nothing needs a look. */
export function toneOf({ result, totals, checksOnly }: RunSummary): Tone {
  if (totals.failed + totals.errors > 0) return "fail";
  if (result === "incomplete" || totals.inconclusive > 0) return "inconclusive";
  if (totals.low > 0) return "low";
  return checksOnly || totals.passed === 0 ? "neutral" : "pass";
}

export function resultOf({ result, checksOnly }: RunSummary): string {
  return checksOnly && result === "passed" ? "checks passed" : result;
}

/** The tests that have yet to arrive. */
export function awaitedOf({ awaited, checksOnly }: RunSummary): string {
  return awaited > 0 ? `${counted(awaited, checksOnly ? "check" : "test")} still to arrive` : "";
}

export function shardsOf(shards: RunSummary["shards"]): string {
  if (!shards) return "";
  const [arrived, all] = shards;
  return `${arrived < all ? `${count(arrived)} of ` : ""}${counted(all, "shard")}`;
}

export function outcomeOf(run: RunSummary): string {
  const parts = [run.words, shardsOf(run.shards), awaitedOf(run), run.checksOnly && "checks only"];
  return parts.filter(Boolean).join(" · ");
}

export const ResultBadge = (run: RunSummary): VNode => (
  <Badge tone={toneOf(run)}>{resultOf(run)}</Badge>
);

export function Revision({ branch, commit }: RunSummary): VNode {
  return (
    <span class="revision">
      <Text>{branchName(branch)}</Text>
      {commit && (
        <code class="muted">
          <Text>{commit.slice(0, 7)}</Text>
        </code>
      )}
    </span>
  );
}

interface RunProps {
  /** The address of the project's pages. */
  root: string;
  run: RunSummary;
}

/** `label` says which run this is, such as "Last run". */
export function RunLink({ root, run, label }: RunProps & { label: string }): VNode {
  return (
    <div class="changed">
      <StatusIcon tone={toneOf(run)} />
      <div>
        <a class="raised" href={`${root}/runs/${run.id}`}>
          {label}: {resultOf(run)}
        </a>
        <p class="muted small">{outcomeOf(run)}</p>
      </div>
    </div>
  );
}

/** One bar for each of `runs`, which are newest first. */
export function RunBars({ root, runs }: { root: string; runs: RunSummary[] }): VNode {
  return (
    <div class="run-bars raised" role="group" aria-label="Recent runs">
      {runs.toReversed().map((run) => {
        const label = `${dateTime(run.startedAt)}: ${resultOf(run)}. ${outcomeOf(run)}`;
        const href = `${root}/runs/${run.id}`;
        // The list of runs is the keyboard's way to the same pages.
        return <a class={toneOf(run)} href={href} title={label} aria-label={label} tabIndex={-1} />;
      })}
    </div>
  );
}
