// Small parts that several pages have.
import type { VNode } from "preact";
import type { Case } from "../../../host/wasm/run.js";
import { EmptyState } from "../../ui/blocks.js";
import { ofVariant } from "../../ui/format.js";
import { Select } from "../../ui/filters.js";
import type { RunSummary } from "../store/runs.js";
import { useNavigation, withQuery } from "./navigation.js";
import { branchName } from "./outcome.js";

export const titleOf = ({ suite, name, variant }: Case): string =>
  ofVariant([...suite, name].join(" › "), variant?.name);

export const historyAddress = (root: string, test: string, branch: string): string =>
  `${root}/tests/${encodeURIComponent(test)}?${new URLSearchParams({ branch })}`;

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
      {last && <a href={withQuery({ before: last.id })}>Older</a>}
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
