import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { Case } from "../../../host/wasm/run.js";
import { RunView as Report } from "../../report/page/run-view.js";
import { Capped, Disclosure, Notice } from "../../ui/blocks.js";
import { count, counted } from "../../ui/format.js";
import { Text } from "../../ui/text.js";
import type { RunView } from "../views/run.js";
import { Confirmed } from "./confirmed.js";
import { useNavigation } from "./navigation.js";
import { historyAddress, titleOf } from "./parts.js";

function Histories({ entries, branch }: RunView): VNode {
  const { root } = useNavigation();
  const [search, setSearch] = useState("");
  const terms = search.toLowerCase().split(/[\s›>·]+/);
  const matches = (test: Case): boolean => {
    const text = `${titleOf(test)} ${test.project ?? ""} ${test.file}`.toLowerCase();
    return terms.every((term) => text.includes(term));
  };
  const found = entries.map(({ test }) => test).filter(matches);
  return (
    <div class="stack tight histories">
      <input
        type="text"
        aria-label="Find a test by its title"
        placeholder="Find a test by its title"
        value={search}
        onInput={(event) => setSearch(event.currentTarget.value)}
      />
      {found.length === 0 && <p class="muted">No test matches.</p>}
      <Capped items={found} limit={8}>
        {(test) => (
          <p>
            <a href={historyAddress(root, test.id, branch)}>
              <Text>{titleOf(test)}</Text>
            </a>{" "}
            <span class="muted small">
              <Text>{[test.project, test.file].filter(Boolean).join(" · ")}</Text>
            </span>
          </p>
        )}
      </Capped>
    </div>
  );
}

export function RunPage(view: RunView): VNode {
  const { id, overview, entries, awaited, checksOnly, totals } = view;
  const { root } = useNavigation();
  const late = awaited > 0 && `${counted(awaited, checksOnly ? "check" : "test")} still to arrive.`;
  const missing = [overview.missing, late].filter(Boolean).join(" ") || undefined;
  const unlisted =
    totals.passed + totals.failed + totals.inconclusive + totals.skipped - entries.length;
  return (
    <div class={checksOnly ? "run checks-only" : "run"}>
      <Report overview={{ ...overview, missing }} entries={entries} section="dashboard">
        <div class="row run-actions">
          {entries.length > 0 && (
            <Disclosure class="grow" summary="A test's history">
              <Histories {...view} />
            </Disclosure>
          )}
          {view.hasEarlier && (
            <a href={`${root}/compare?head=${id}`}>Compare with the run before</a>
          )}
          <Confirmed
            label="Delete this run"
            address={`${root}/runs/${id}/delete`}
            next={`${root}/runs`}
          >
            <p>Its tests and scores are deleted for good.</p>
          </Confirmed>
        </div>
        {checksOnly && (
          <Notice tone="neutral" title="This run holds checks only">
            It came in LLMAssert's format. A test that made no check is not here, even if it failed,
            nor is an error outside tests. adjudge's own reporters send the whole run.
          </Notice>
        )}
        {unlisted > 0 && (
          <Notice tone="neutral" title={`The list leaves out the last ${count(unlisted)} tests`}>
            The run is too large for one page. The totals count every test, and{" "}
            <code>npx adjudge report</code> lists them all.
          </Notice>
        )}
      </Report>
    </div>
  );
}
