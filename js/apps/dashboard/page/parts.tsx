// Small parts that several pages have.
import type { ComponentChildren, VNode } from "preact";
import { Disclosure, EmptyState } from "../../ui/blocks.js";
import { CaseDetail } from "../../ui/case-detail.js";
import { Select } from "../../ui/filters.js";
import { counted, figure } from "../../ui/format.js";
import { StatusIcon } from "../../ui/status.js";
import { Text } from "../../ui/text.js";
import type { RunSummary } from "../store/runs.js";
import type { Result } from "../views/runs.js";
import { useNavigation, withQuery } from "./navigation.js";

const TONES = { failed: "fail", inconclusive: "inconclusive", passed: "pass" } as const;

export const branchName = (name: string): string => name || "(no branch)";

export function Revision({ info }: Pick<RunSummary, "info">): VNode {
  const { branch, commit, shard } = info;
  return (
    <span class="revision">
      <Text>{branchName(branch)}</Text>
      {commit && (
        <code class="muted">
          <Text>{commit.slice(0, 7)}</Text>
        </code>
      )}
      {shard && <span class="muted">{`shard ${shard.index}/${shard.count}`}</span>}
    </span>
  );
}

export function BranchFilter({ branches }: { branches: string[] }): VNode {
  const { query, go } = useNavigation();
  // A branch may be named "", so each value has a prefix.
  const choices = branches.map((name) => ({ value: `=${name}`, label: branchName(name) }));
  return (
    <Select
      label="Branch"
      value={query.has("branch") ? `=${query.get("branch")}` : ""}
      choices={[{ value: "", label: "All branches" }, ...choices]}
      onChange={(value) => go({ branch: value ? value.slice(1) : undefined, before: undefined })}
    />
  );
}

/** `last` is the oldest run shown, if there are older ones. */
export function OlderLinks({ last }: { last?: RunSummary }): VNode | null {
  const isPaged = useNavigation().query.has("before");
  if (!last && !isPaged) return null;
  return (
    <nav class="pager" aria-label="Pages of the list">
      {isPaged && <a href={withQuery({ before: undefined })}>Newest</a>}
      {last && <a href={withQuery({ before: last.info.id })}>Older</a>}
    </nav>
  );
}

export function NoRuns({ slug }: { slug: string }): VNode {
  const reporter = `["adjudge/playwright/reporter", {
  dashboardUrl: "${location.origin}",
  projectSlug: "${slug}",
  apiKey: process.env.ADJUDGE_API_KEY,
}]`;
  return (
    <EmptyState title="No runs yet">
      <p>
        Add this reporter with the project's key, and run your tests. In Vitest, it is{" "}
        <code>adjudge/vitest/reporter</code>.
      </p>
      <pre class="command">{reporter}</pre>
    </EmptyState>
  );
}

interface ResultItemProps {
  result: Result;
  open: boolean;
  title: ComponentChildren;
  link: VNode;
}

/** One test in one run. */
export function ResultItem({ result, open, title, link }: ResultItemProps): VNode {
  const { standing, keys, hidden } = result;
  const summary = (
    <>
      <StatusIcon tone={TONES[standing]} label={standing} />
      <span class="result-title">{title}</span>
      <span class="result-scores">
        {keys.slice(0, 4).map(({ key, mean }) => (
          <span>
            <Text>{key}</Text> <b>{figure(mean)}</b>
          </span>
        ))}
      </span>
    </>
  );
  const isUnexplained =
    standing === "failed" && result.case.samples.every(({ status }) => status !== "failed");
  return (
    <Disclosure class="result" summary={summary} open={open}>
      <div class="stack tight">
        {isUnexplained && (
          <p class="muted">No check failed, but the test did. The runner's log says why.</p>
        )}
        <CaseDetail test={result.case} />
        {hidden > 0 && <p class="muted">Not shown: {counted(hidden, "more check")}.</p>}
        <p class="small">{link}</p>
      </div>
    </Disclosure>
  );
}
